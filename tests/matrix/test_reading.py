"""Numbers, commands and quotations in what people type."""

import pytest

from pbp_adapters.matrix.choices import Number, typed_number
from pbp_adapters.matrix.commands import Commands, as_heard
from pbp_adapters.matrix.hearing import words_in
from tests.matrix.harness import MENUS


@pytest.mark.parametrize(
    ("text", "value"), [("3", 3), (" 12\n", 12), ("3.", 3), ("3)", 3), ("3️⃣", 3), ("🔟", 10)]
)
def test_a_number_alone_may_be_a_choice(text, value):
    assert typed_number(text) == Number(value, explicit=False)


def test_a_number_after_an_exclamation_mark_can_only_be_one():
    assert typed_number("!3") == Number(3, explicit=True)


@pytest.mark.parametrize(
    "text", ["", "3 bandits", "1887", "3!", "1, 2", "3...", "-1", "+1", "2.5", "#1", "1d6", "²"]
)
def test_anything_more_is_talk(text):
    assert typed_number(text) is None


@pytest.mark.parametrize(
    ("typed", "heard"),
    [
        ("!roll 2d6", "/roll 2d6"),
        ("/roll 2d6", "/roll 2d6"),
        (" !pendiente\n", "/pendiente"),
        ("!check Jane; +1! Luck", "/check Jane; +1! Luck"),
        ("She waits.\n!Ya\n!roll d6", "She waits.\n!Ya\n/roll d6"),
    ],
)
def test_a_command_is_heard_with_a_slash(typed, heard):
    assert as_heard(typed) == heard


@pytest.mark.parametrize("text", ["!Ayuda!", "!Listo, vamos", "!!!", "! roll", "Now !roll", "!3"])
def test_a_cry_is_no_command(text):
    assert as_heard(text) == text


@pytest.mark.parametrize(
    ("heard", "language"),
    [("/DADOS d6", "es"), ("/roll d6", None), ("/npc Bo", None), ("dados", None)],
)
def test_only_a_translated_name_tells_a_language(heard, language):
    assert Commands(MENUS).language_of(heard) == language


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"msgtype": "m.text", "body": "> <@pbp:x> Which?\n> 1. One\n\n2"}, "2"),
        ({"msgtype": "m.text", "body": "> The sign says\n\n2"}, "> The sign says\n\n2"),
        ({"msgtype": "m.emote", "body": "!roll"}, "* !roll"),
        ({"msgtype": "m.image", "body": "map.png"}, ""),
        ({"msgtype": "m.file", "body": "a.toml", "filename": "a.toml"}, ""),
        ({"msgtype": "m.file", "body": "!setting", "filename": "a.toml"}, "/setting"),
        ({"msgtype": "m.text", "body": ["?"]}, ""),
    ],
)
def test_a_messages_words_leave_out_quotations_and_file_names(content, words):
    assert words_in(content) == words
