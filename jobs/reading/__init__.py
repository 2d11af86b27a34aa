"""Files, folders and standard input, read into frames of posts."""
