"""Each network's JSON, declared as far as it is used, with a `read` that gives the post."""
