"""The engine's messages, as Telegram's.

Styles travel as entities beside the text. With no markup to parse, nothing that a player typed
can be mistaken for any.
"""

from collections.abc import Sequence
from typing import assert_never

from telegram import (
    Bot,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InputFile,
    LinkPreviewOptions,
    MessageEntity,
    ReplyParameters,
    User,
)
from telegram.error import BadRequest

from pbp.api import Choice, Outgoing, Run, Style
from pbp_adapters.telegram.errors import refuses_photo

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


async def send_or_edit(bot: Bot, outgoing: Outgoing) -> str:
    """Gives the message's id, or raises whatever PTB does."""
    chat, message = outgoing.chat, outgoing.message
    text, entities = _well_formed(message.text), _entities(message.runs)
    keyboard = _keyboard(message.choices, bot)
    if outgoing.replaces is not None:
        # An edit that names no keyboard removes the one that was there.
        await bot.edit_message_text(
            text,
            chat.id,
            int(outgoing.replaces),
            entities=entities,
            reply_markup=keyboard,
            link_preview_options=_NO_PREVIEW,
        )
        return outgoing.replaces
    reply = None
    if message.reply_to:
        reply = ReplyParameters(int(message.reply_to), allow_sending_without_reply=True)
    markup = keyboard or (ForceReply(selective=True) if message.wants_reply else None)
    thread = int(chat.thread) if chat.thread else None
    if message.file is not None and message.file.is_picture:
        try:
            sent = await bot.send_photo(
                chat.id,
                InputFile(message.file.content or b"", _well_formed(message.file.name)),
                caption=text or None,
                caption_entities=entities,
                reply_markup=markup,
                reply_parameters=reply,
                message_thread_id=thread,
                disable_notification=message.silent or None,
            )
            return str(sent.message_id)
        except BadRequest as error:
            # The text says all that the picture does, so it can go alone.
            if not text or not refuses_photo(error):
                raise
    elif message.file is not None:
        sent = await bot.send_document(
            chat.id,
            InputFile(message.file.content or b"", _well_formed(message.file.name)),
            caption=text or None,
            caption_entities=entities,
            reply_markup=markup,
            reply_parameters=reply,
            message_thread_id=thread,
            disable_notification=message.silent or None,
            disable_content_type_detection=True,
        )
        return str(sent.message_id)
    sent = await bot.send_message(
        chat.id,
        text,
        entities=entities,
        reply_markup=markup,
        reply_parameters=reply,
        message_thread_id=thread,
        disable_notification=message.silent or None,
        link_preview_options=_NO_PREVIEW,
    )
    return str(sent.message_id)


def _entities(runs: Sequence[Run]) -> list[MessageEntity] | None:
    entities = []
    offset = 0
    for run in runs:
        length = len(run.text.encode("utf-16-le", "surrogatepass")) // 2
        if run.text.strip() and (entity := _entity(run, offset, length)):
            entities.append(entity)
        offset += length
    return entities or None


def _entity(run: Run, offset: int, length: int) -> MessageEntity | None:
    match run.style:
        case Style.PLAIN:
            return None
        case Style.BOLD:
            return MessageEntity(MessageEntity.BOLD, offset, length)
        case Style.ITALIC:
            return MessageEntity(MessageEntity.ITALIC, offset, length)
        case Style.CODE:
            return MessageEntity(MessageEntity.CODE, offset, length)
        case Style.STRUCK:
            return MessageEntity(MessageEntity.STRIKETHROUGH, offset, length)
        case Style.MENTION:
            if not run.account.isdecimal():
                return None
            user = User(int(run.account), _well_formed(run.text), is_bot=False)
            return MessageEntity(MessageEntity.TEXT_MENTION, offset, length, user=user)
        case _:
            assert_never(run.style)


def _keyboard(choices: Sequence[Sequence[Choice]], bot: Bot) -> InlineKeyboardMarkup | None:
    rows = [[_button(choice, bot) for choice in row] for row in choices if row]
    return InlineKeyboardMarkup(rows) if rows else None


def _button(choice: Choice, bot: Bot) -> InlineKeyboardButton:
    label = _well_formed(choice.label)
    if choice.data is None:
        return InlineKeyboardButton(label, url=f"https://t.me/{bot.username}?start=table")
    return InlineKeyboardButton(label, callback_data=choice.data)


def _well_formed(text: str) -> str:
    """Half an emoji cannot be encoded, and PTB would report that as an outage, for ever."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
