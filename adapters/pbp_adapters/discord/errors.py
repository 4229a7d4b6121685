"""What Discord's errors mean."""

from contextlib import suppress
from enum import IntEnum
from http import HTTPStatus

import discord

from pbp.api import Delivery, Gone, Outgoing, Rejected, TryLater, Unreachable

_LONGEST_REASON = 300


class Code(IntEnum):
    UNKNOWN_CHANNEL = 10003
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_USER = 10013
    TOO_MANY_OLD_EDITS = 30046
    OPENING_DMS_TOO_FAST = 40003
    ALREADY_ACKNOWLEDGED = 40060
    MISSING_ACCESS = 50001
    ANOTHERS_MESSAGE = 50005
    DMS_CLOSED = 50007
    MISSING_PERMISSIONS = 50013
    THREAD_ARCHIVED = 50083
    NO_SHARED_SERVER = 50278
    CANNOT_REPLY = 160002
    THREAD_LOCKED = 160005


_UNREACHABLE = (
    Code.UNKNOWN_CHANNEL,
    Code.UNKNOWN_USER,
    Code.MISSING_ACCESS,
    Code.DMS_CLOSED,
    Code.MISSING_PERMISSIONS,
    Code.THREAD_ARCHIVED,
    Code.NO_SHARED_SERVER,
    Code.THREAD_LOCKED,
)


def describe(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:_LONGEST_REASON]


def code_of(error: Exception) -> int:
    """0 for an error that is not an answer of Discord's."""
    return error.code if isinstance(error, discord.HTTPException) else 0


def wait_asked(error: Exception) -> float | None:
    """The seconds that a 429 asks for."""
    if isinstance(error, discord.RateLimited):
        return error.retry_after
    if isinstance(error, discord.HTTPException):
        with suppress(KeyError, ValueError):
            return float(error.response.headers["Retry-After"])
    return None


def is_passing(error: Exception) -> bool:
    """Whether the same request could succeed later."""
    if not isinstance(error, discord.HTTPException):
        return True
    if error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return False
    # With no code the answer is a proxy's, or is about a token that can be replaced.
    return (
        error.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        or error.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.UNAUTHORIZED)
        or error.code in (0, Code.TOO_MANY_OLD_EDITS, Code.OPENING_DMS_TOO_FAST)
    )


def to_delivery(error: Exception, outgoing: Outgoing) -> Delivery:
    reason, code = describe(error), code_of(error)
    if is_passing(error):
        return TryLater(reason, wait_asked(error))
    if outgoing.replaces is not None and code in (Code.UNKNOWN_MESSAGE, Code.ANOTHERS_MESSAGE):
        return Gone()
    # A channel may allow text and forbid files, and its other messages must not wait behind one.
    if outgoing.message.file is not None and code == Code.MISSING_PERMISSIONS:
        return Rejected(reason)
    return Unreachable(reason) if code in _UNREACHABLE else Rejected(reason)
