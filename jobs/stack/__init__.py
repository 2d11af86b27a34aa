"""Real servers on this machine: where each comes from, and how it is run."""
