"""The argument that picks one open check."""

import re
from collections.abc import Callable

from pbp.chat.command import Arg, Call, Unsure
from pbp.chat.views.checks import word_title
from pbp.game.checks.check import Check
from pbp.game.checks.flow import prompt_of
from pbp.game.flows import Prompt, may_answer, subject
from pbp.game.text import Phrase, Refusal, _

_NUMBER = re.compile(r"#?(s?)([0-9]{1,9})(?![^\s;:,])[;:,]?", re.IGNORECASE)


def read_check_number(text: str, call: Call) -> tuple[Check, str] | None:
    """The check that the text begins with the number of, or whose card it replies to."""
    number = _NUMBER.match(text)
    rest = text[number.end() :] if number else text
    number = number or _NUMBER.match(call.invocation.quoted_label)
    if number is None:
        return None
    check = call.draft.find(Check, int(number[2]) * (-1 if number[1] else 1))
    if check is None or (check.secret and not call.directs):
        raise Refusal(_("There is no open check {label}. See /pending.", label=number[0].upper()))
    return check, rest


def open_check(fits: Callable[[Prompt], bool], none: Phrase, *, sure: bool = True) -> Arg[Check]:
    """An open check that is the sender's business. If `sure`, the only one need not be named."""

    def theirs(check: Check, call: Call) -> bool:
        prompt = prompt_of(call.draft, check)
        about = None if prompt.secret else subject(call.draft, prompt)
        return may_answer(call.draft, prompt, call.member) or bool(
            about and about.player == call.member
        )

    def read(text: str, call: Call) -> tuple[Check, str]:
        if numbered := read_check_number(text, call):
            if not theirs(numbered[0], call):
                raise Refusal(_("{label} is waiting for someone else.", label=numbered[0].label))
            if not fits(prompt_of(call.draft, numbered[0])):
                raise Refusal(none)
            return numbered
        checks = [
            check
            for check in call.draft.all(Check)
            if fits(prompt_of(call.draft, check)) and theirs(check, call)
            if call.private or not check.secret
        ]
        if not checks:
            raise Refusal(none)
        if len(checks) == 1 and sure:
            return checks[0], text
        names = (call.scene.character(check.character).name for check in checks)
        titles = (word_title(call.scene, *pair) for pair in zip(checks, names, strict=True))
        answers = [(title, f"{c.label} {text}") for title, c in zip(titles, checks, strict=True)]
        raise Unsure(_("Which check?"), answers, columns=1)

    return Arg(_("[#N]"), read)
