"""A seeded stream of posts of any size, with known surges and campaigns planted in it."""
