"""The boards as this process holds them, so that no public request waits for Redis."""
