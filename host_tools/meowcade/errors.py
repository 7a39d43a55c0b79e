"""The error that users see."""


class MeowcadeError(Exception):
    """Something the user can put right. The message names the file or board, and the next step."""
