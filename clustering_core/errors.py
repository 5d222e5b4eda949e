"""The one exception that every interface shows to the user as it is."""


class InputError(ValueError):
    """A problem that the user can fix. The message is one plain sentence that names the cause."""
