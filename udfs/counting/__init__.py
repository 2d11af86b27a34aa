"""Counting in bounded memory: a sketch for the tail, exact rows for candidates."""
