"""The HTTP service, its page and the worker. Nothing here loads Flink or spaCy."""
