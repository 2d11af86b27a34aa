"""Whether a topic is surging, and how strongly."""
