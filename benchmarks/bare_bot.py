"""What pbp is compared with: a python-telegram-bot program that makes the same calls, and no more.

Its arguments are a file with the calls of each step of a check, its concurrency, and its
transport: httpx, which is the library's own, or aiohttp, which is pbp's.
"""

import asyncio
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from telegram import Bot, InlineKeyboardMarkup, LinkPreviewOptions, MessageEntity, Update
from telegram.ext import Application, ContextTypes, TypeHandler

from pbp_adapters.telegram.transport import Transport


async def _call(bot: Bot, update: Update, table: int, method: str, fields: dict[str, Any]) -> None:
    if method == "answercallbackquery":
        assert update.callback_query
        await bot.answer_callback_query(update.callback_query.id, fields.get("text"))
        return
    recorded, markup = int(fields["chat_id"]), fields.get("reply_markup")
    message = {
        "chat_id": 10 * table + recorded % 10 if recorded > 0 else -10 * table,
        "text": fields["text"],
        "entities": MessageEntity.de_list(fields.get("entities", []), bot),
        "reply_markup": InlineKeyboardMarkup.de_json(markup, bot) if markup else None,
        "link_preview_options": LinkPreviewOptions(is_disabled=True),
    }
    if method == "sendmessage":
        await bot.send_message(**message)
    else:
        await bot.edit_message_text(message_id=int(fields["message_id"]), **message)


async def main(path: str, at_once: int, transport: str) -> None:
    script, steps = json.loads(Path(path).read_text()), Counter[int]()
    for fields in (fields for calls in script for _method, fields in calls):
        fields |= {key: json.loads(fields[key]) for key in {"entities", "reply_markup"} & {*fields}}

    async def respond(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
        assert update.effective_user
        table = update.effective_user.id // 10
        steps[table] += 1
        for method, fields in script[(steps[table] - 1) % len(script)]:
            await _call(context.bot, update, table, method, fields)

    builder = Application.builder().token(os.environ["PBP_TELEGRAM_TOKEN"])
    builder.base_url(f"{os.environ['PBP_TELEGRAM_API_URL']}/bot").job_queue(None)
    if transport == "aiohttp":
        root = os.environ["PBP_TELEGRAM_API_URL"]
        builder.request(Transport(root, 20)).get_updates_request(Transport(root, 20))
    application = builder.concurrent_updates(at_once).build()
    application.add_handler(TypeHandler(Update, respond))
    async with application:
        assert application.updater
        await application.start()
        await application.updater.start_polling()
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2]), sys.argv[3]))
