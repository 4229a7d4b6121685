"""The messages that people write, as the engine's inputs."""

import re
from collections.abc import Mapping

import discord

from pbp.api import Chat, Domain, Quoted, Said, Sender
from pbp_adapters.discord.markdown import unrender
from pbp_adapters.discord.people import People, name_of, private_chat

_ = Domain("discord")

POSTS_HIDDEN = _(
    "Discord does not let me read what is written in this server. Commands picked from the menu "
    "and buttons work, but a command or a file sent as a message reaches me only if it mentions "
    "me. To fix it, whoever hosts me must turn on Message Content Intent in Discord's Developer "
    "Portal and restart me."
)

_MENTION = re.compile(r"<@!?([0-9]+)>")
_EMOJI = re.compile(r"<a?(:\w+:)[0-9]+>")
_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)


def to_said(
    message: discord.Message, me: discord.ClientUser, people: People, *, edited: bool
) -> Said | None:
    """None for what a bot or Discord itself wrote. A thread is a chat like any other."""
    if message.author.bot or message.type not in _WRITTEN:
        return None
    private = isinstance(message.channel, discord.DMChannel)
    forwarded = message.message_snapshots
    content = forwarded[0].content if forwarded else message.content
    called = re.match(rf"\s*<@!?{me.id}>[\s,:]*", content)
    text = as_typed(content[called.end() :] if called else content, _usernames(message))
    return Said(
        f"{message.id}:{message.edited_at}" if edited else str(message.id),
        private_chat(message.author) if private else Chat(str(message.channel.id)),
        people.sender(message.author),
        text,
        str(message.id),
        quoted=_quoted(message, me),
        addressed=called is not None,
        edited=edited,
        forwarded=bool(forwarded),
        picture=any((one.content_type or "").startswith("image/") for one in message.attachments),
    )


def as_typed(content: str, usernames: Mapping[str, str]) -> str:
    """With `@ana` and `:skull:` where Discord has put codes."""
    named = _MENTION.sub(lambda m: f"@{usernames[m[1]]}" if m[1] in usernames else m[0], content)
    return _EMOJI.sub(r"\1", named)


def _quoted(message: discord.Message, me: discord.ClientUser) -> Quoted | None:
    original = message.reference.resolved if message.reference else None
    if not isinstance(original, discord.Message):
        return None
    author = original.author
    if author.id == me.id:
        names = {str(user.id): name_of(user) for user in (message.author, *original.mentions)}
        overflow = "".join(embed.description or "" for embed in original.embeds)
        return Quoted(None, unrender(original.content + overflow, names), ours=True)
    # With no private chat: being quoted is no reason to be written to.
    sender = None if author.bot else Sender(str(author.id), name_of(author), author.name)
    return Quoted(sender, as_typed(original.content, _usernames(original)))


def _usernames(message: discord.Message) -> dict[str, str]:
    return {str(user.id): user.name for user in message.mentions}
