"""How much an account counts, and whether a surge is a campaign."""
