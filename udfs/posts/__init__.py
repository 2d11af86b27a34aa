"""The one post record, and each network's format mapped onto it."""
