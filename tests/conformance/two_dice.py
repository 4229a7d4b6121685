"""A game of Two Dice on one adapter. `test_example.py` runs it where that package is installed.

Each driver's `files` gives what a person was sent in private, by name, as they would download it.
"""

import re
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from pbp.conformance.scenarios import ANA, BOB, EVERYONE, MARTA, stage
from tests.conformance.terminal_driver import TerminalDriver
from tests.conformance.test_discord import DiscordDriver
from tests.conformance.test_matrix import MatrixDriver
from tests.conformance.test_telegram import TelegramDriver
from tests.conformance.test_web import WebDriver
from tests.discord.discord_api import DiscordApi
from tests.matrix.synapse import Synapse
from tests.telegram.bot_api import BotApi

DRIVERS = {
    "terminal": lambda enter: TerminalDriver(),
    "telegram": lambda enter: TelegramDriver(enter(BotApi())),
    "discord": lambda enter: DiscordDriver(enter(DiscordApi())),
    "matrix": lambda enter: MatrixDriver(enter(Synapse(Path.cwd()))),
    "web": lambda enter: enter(closing(WebDriver())),
}


def an_alert_and_its_reminder(table):
    """All three reminders are waited for, so that none moves a card under a later tap."""
    table.say(MARTA, "/remind 1s")
    table.say(MARTA, "/check Jane body hard Climb the wall; +1 Rope")
    table.read(ANA, "#1 Jane", "Body", "17% success · 58% at least at a cost")
    if isinstance(table.driver, WebDriver):
        table.driver.wait_for(ANA, "⏰ Still waiting for you")
        table.driver.wait_for(MARTA, f"⏰ Waiting on {ANA}")
    else:
        table.read(ANA, "Still waiting for you", "#1")
        table.read(ANA, "we are waiting for you", "#1 Jane · Body · Hard")
        table.read(MARTA, "has not answered")
    table.say(MARTA, "/remind off")
    table.hidden(BOB, "17%")


def an_approval(table):
    table.tap(ANA, "Rope")
    table.tap(ANA, "Send")
    table.read(MARTA, "#1 Jane", "28% success · 72% at least at a cost")
    table.hidden(BOB, "🎲")
    table.fix([3, 4])
    table.tap(MARTA, "Approve")
    for person in EVERYONE:
        table.once(person, "🎲 #1 Jane: Success at a cost")


def an_undo(table):
    table.say(MARTA, "/undo")
    table.read(BOB, "Undone")
    table.fix([1, 2])
    table.tap(MARTA, "Approve")
    table.once(BOB, "🎲 #1 Jane: Failure")


def an_export(table):
    table.say(ANA, "/say Begoña holds the ladder.")
    table.say(ANA, "/export md")
    files = table.wait_for(lambda: table.driver.files(ANA), "No file arrived.", ANA)
    story = files["heist.md"].decode()
    in_order = "Heist.*Success at a cost.*Failure.*Climb the wall.*Rope.*Begoña holds the ladder"
    assert re.search(in_order, story, re.DOTALL), story
    assert not table.driver.files(BOB)


def heist(table):
    table.driver.arrive(MARTA, "en")
    table.start_game(MARTA, "/newgame two-dice Heist")
    table.driver.arrive(ANA, "en")
    table.driver.arrive(BOB, "en")
    table.say(ANA, "/character Jane body 2 mind 1 charm 0")
    table.say(BOB, "/character Doc body 0 mind 3 charm 1")
    for act in (an_alert_and_its_reminder, an_approval, an_undo, an_export):
        act(table)


if __name__ == "__main__":
    with ExitStack() as stack:
        driver = DRIVERS[sys.argv[1]](stack.enter_context)
        stage(heist, driver, patience=30)
    print(f"Played on {sys.argv[1]}.")
