"""The one error, and the one warning, that users are meant to see."""

from topicgraph.wording import Message


class TopicGraphError(ValueError):
    """A problem that the user can fix. The message gives the cause and the fix.

    It is made of ``parts``: text, and the settings that it speaks of.
    """

    def __init__(self, *parts: object) -> None:
        super().__init__(Message(*parts))

    @property
    def message(self) -> Message:
        return self.args[0]


class TopicGraphWarning(UserWarning):
    """A run went on with less than was asked for. The commands print its message themselves."""
