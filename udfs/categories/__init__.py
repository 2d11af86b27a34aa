"""What a story is about, and whether it is a grave one."""
