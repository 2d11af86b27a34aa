"""The error that users are meant to read."""


class UserError(Exception):
    """Something the user can put right. The message names the cause; no traceback is shown."""
