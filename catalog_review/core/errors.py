"""The error that users are meant to read."""


class Refused(Exception):
    """Something asked for cannot be done. Pages, jobs and commands show the message as it is."""
