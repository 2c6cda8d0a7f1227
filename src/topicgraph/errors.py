"""The one error that users are meant to see."""


class TopicGraphError(ValueError):
    """A problem that the user can fix. The message gives the cause and the fix."""
