"""The tree of regions, and where in it a post belongs."""
