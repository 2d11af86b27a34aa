"""What moderators decide, and how it is applied to everything that is served."""
