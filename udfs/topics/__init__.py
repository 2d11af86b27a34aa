"""From a post's text to its topics, and from a topic back to its name."""
