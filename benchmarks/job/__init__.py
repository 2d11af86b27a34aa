"""The job's speed and memory, through the interfaces that its users call."""
