"""Live networks as endless iterators of raw records, which resume after a drop."""
