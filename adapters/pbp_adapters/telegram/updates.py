"""Telegram's updates, as the engine's inputs."""

import re
from typing import Any

import telegram
from telegram.constants import ChatMemberStatus, ChatType

from pbp.api import (
    Added,
    Chat,
    Domain,
    Incoming,
    Left,
    Pressed,
    Quoted,
    Removed,
    Renumbered,
    Said,
    Sender,
    Text,
)

_ = Domain("telegram")

ALLOWED_UPDATES = ("message", "edited_message", "callback_query", "my_chat_member")

# Read from the text, because Telegram marks no command that has a letter outside ASCII.
_ADDRESSED_COMMAND = re.compile(r"(?P<command>/[^\s/@]+)@(?P<bot>[A-Za-z0-9_]+)")
_PRESENT = (ChatMemberStatus.MEMBER, ChatMemberStatus.ADMINISTRATOR, ChatMemberStatus.OWNER)
# What a person can post with no text. Any other message that has none is a service message.
_WORDLESS = (
    "animation",
    "audio",
    "checklist",
    "contact",
    "dice",
    "document",
    "game",
    "live_photo",
    "location",
    "paid_media",
    "photo",
    "poll",
    "sticker",
    "story",
    "venue",
    "video",
    "video_note",
    "voice",
)


def to_incoming(raw: dict[str, Any], me: telegram.User) -> Incoming | None:
    """None for what is no concern of the engine's. Raises anything if the update is malformed."""
    key = f"{me.id}:{raw['update_id']}"
    if "my_chat_member" in raw:
        return _from_membership(key, raw["my_chat_member"], me)
    update = telegram.Update.de_json(raw)
    if update.callback_query:
        return _from_press(key, update.callback_query)
    if update.message:
        return _from_service(key, update.message) or _said(key, update.message, me, edited=False)
    if update.edited_message:
        return _said(key, update.edited_message, me, edited=True)
    return None


def document_in(raw: dict[str, Any]) -> telegram.Document | None:
    message = raw.get("message") or raw.get("edited_message") or {}
    return telegram.Document.de_json(message["document"]) if message.get("document") else None


def _said(key: str, message: telegram.Message, me: telegram.User, *, edited: bool) -> Said | None:
    text = message.text or message.caption or ""
    if not text and not any(getattr(message, kind) for kind in _WORDLESS):
        return None
    # A live location reports every move as an edit.
    if edited and message.location:
        return None
    sender = _author(message)
    if message.is_automatic_forward or (sender is None and not message.sender_chat):
        return None
    addressed = _ADDRESSED_COMMAND.match(text)
    if addressed:
        if addressed["bot"].lower() != (me.username or "").lower():
            return None
        text = addressed["command"] + text[addressed.end() :]
    return Said(
        key,
        _place(message),
        sender,
        text,
        str(message.message_id),
        quoted=_quoted(message, me),
        addressed=addressed is not None,
        edited=edited,
        forwarded=message.forward_origin is not None,
        picture=bool(message.photo),
    )


def _quoted(message: telegram.Message, me: telegram.User) -> Quoted | None:
    original = message.reply_to_message
    # A post in a topic that answers nobody is reported as a reply to the topic's opening message.
    if original is None or original.forum_topic_created:
        return None
    if message.is_topic_message and original.message_id == message.message_thread_id:
        return None
    ours = original.from_user is not None and original.from_user.id == me.id
    return Quoted(_author(original), original.text or original.caption or "", ours)


def _from_service(key: str, message: telegram.Message) -> Left | Renumbered | None:
    chat = _chat(message.chat)
    if message.migrate_to_chat_id:
        return Renumbered(key, chat, str(message.migrate_to_chat_id))
    if message.migrate_from_chat_id:
        return Renumbered(key, Chat(str(message.migrate_from_chat_id)), chat.id)
    if leaver := _person(message.left_chat_member):
        return Left(key, chat, leaver)
    return None


def _from_press(key: str, query: telegram.CallbackQuery) -> Pressed | None:
    sender = _person(query.from_user)
    if sender is None or query.message is None or not query.data:
        return None
    return Pressed(key, _place(query.message), sender, query.data)


def _from_membership(key: str, raw: dict[str, Any], me: telegram.User) -> Added | Removed | None:
    # PTB insists on every right that its own version of the API lists for a member, which would
    # lose these updates whenever the server is older. Only the status matters here.
    chat = telegram.Chat.de_json(raw["chat"])
    before, after = raw["old_chat_member"], raw["new_chat_member"]
    if chat.type == ChatType.CHANNEL:
        return None
    if not _is_present(after):
        return Removed(key, _chat(chat)) if _is_present(before) else None
    if _is_present(before) or chat.type == ChatType.PRIVATE:
        return None
    sees_all = me.can_read_all_group_messages or after["status"] == ChatMemberStatus.ADMINISTRATOR
    sender = _person(telegram.User.de_json(raw["from"]))
    return Added(key, _chat(chat), sender, None if sees_all else _privacy_notice(me))


def _is_present(member: dict[str, Any]) -> bool:
    if member["status"] == ChatMemberStatus.RESTRICTED:
        return bool(member.get("is_member"))
    return member["status"] in _PRESENT


def _privacy_notice(me: telegram.User) -> Text:
    return _(
        "Telegram's privacy mode hides ordinary posts here from me, and at times commands that "
        "lack my name (/help@{bot} always arrives). To fix it, make me an admin of this group, or "
        "have my owner turn it off with /setprivacy in @BotFather, then remove me and add me "
        "again. Meanwhile, /say puts a post in the story.",
        bot=me.username or "",
    )


def _chat(chat: telegram.Chat) -> Chat:
    return Chat(str(chat.id), private=chat.type == ChatType.PRIVATE)


def _place(message: telegram.MaybeInaccessibleMessage) -> Chat:
    chat = _chat(message.chat)
    if chat.private or not isinstance(message, telegram.Message):
        return chat
    # Plain reply chains have a thread id too, but nothing can be sent to one.
    if message.is_topic_message and message.message_thread_id:
        return Chat(chat.id, str(message.message_thread_id))
    return chat


def _author(message: telegram.Message) -> Sender | None:
    # Whoever writes as a group or a channel comes with a dummy user that all of them share.
    return None if message.sender_chat else _person(message.from_user)


def _person(user: telegram.User | None) -> Sender | None:
    if user is None or user.is_bot:
        return None
    return Sender(str(user.id), user.full_name, user.username, user.language_code)
