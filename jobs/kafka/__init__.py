"""Kafka: the job's source, its dead letters, and what writes to its topic."""
