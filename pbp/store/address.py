"""Where a message goes."""

from typing import NamedTuple


class Lane(NamedTuple):
    """A chat with all its threads: the unit of order and of rate limits."""

    adapter: str
    chat: str


class Address(NamedTuple):
    adapter: str
    chat: str
    thread: str = ""
    reader: int | None = None
    """The person whose private chat it is. While they have none, `chat` is empty."""

    @property
    def lane(self) -> Lane:
        return Lane(self.adapter, self.chat)
