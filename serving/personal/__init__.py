"""Boards for one user: what they care about, and the blend that is made from it."""
