"""The exception whose message is shown to the user."""


class Refused(Exception):
    """Something asked for cannot be done. Pages, jobs and commands show the message as it is."""
