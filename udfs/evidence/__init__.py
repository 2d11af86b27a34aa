"""The posts behind a surge, fetched once it is noticed."""
