"""Durations, as people type them and as they read them."""

import re
from collections.abc import Iterable, Sequence
from datetime import timedelta

from pbp.chat.args.basic import OFF, after_word, is_word
from pbp.chat.command import Arg, Call, Unsure
from pbp.chat.language import SOURCE, languages, spellings_in
from pbp.game.text import Phrase, Refusal, Text, _, listed
from pbp.game.words import fold

MINUTE, HOUR, DAY = 60, 3600, 86400
_UNITS = {
    1: _.words("unit", "s, sec, secs, second, seconds"),
    MINUTE: _.words("unit", "m, min, mins, minute, minutes"),
    HOUR: _.words("unit", "h, hr, hrs, hour, hours"),
    DAY: _.words("unit", "d, day, days"),
    7 * DAY: _.words("unit", "w, wk, week, weeks"),
    30 * DAY: _.words("unit", "mo, month, months"),
    365 * DAY: _.words("unit", "y, yr, year, years"),
}
_ONE = _.words("number", "a, an, one")
_FOR = _.words("duration", "for, in, after")
_AND = _.words("list", "and")
_PART = re.compile(r"\s*(?:([0-9]{1,10}(?:[.,][0-9]{1,2})?)\s*|([^\W\d]+)\s+)([^\W\d]+)\.?")
_JOINT = re.compile(r"\s*(?:,|([^\W\d]+)\s)")
_LONGEST = 100 * 365 * DAY


def wait_of(question: Phrase, usual: Sequence[str], *, off: bool = True) -> Arg[timedelta | None]:
    """An argument that takes a wait of up to a year or, as None, `off`."""

    def read(text: str, call: Call) -> tuple[timedelta | None, str]:
        if not text:
            answers = [(duration(parse_duration(span)[0]), span) for span in usual]
            answers += [(_("Turn off"), "off")] if off else []
            raise Unsure(question, answers, typed=True, missing=True, columns=3)
        if off and is_word(text, OFF):
            return None, ""
        span, rest = read_duration(text, call)
        if span.days > 365:
            raise Refusal(_("A wait can be a year at most. Try a shorter one."))
        return span, rest

    return Arg(_("DURATION|off") if off else _("DURATION"), read)


def is_duration(text: str) -> bool:
    """Whether it begins as one, even a wrong one."""
    part = _PART.match(after_word(text, _FOR) or text)
    return text[:1].isdigit() or bool(part and _readings(part, ()))


def read_duration(text: str, call: Call) -> tuple[timedelta, str]:
    game = [call.draft.game.language] if call.desk.seat else []
    return parse_duration(after_word(text, _FOR) or text, [call.language, *game])


def parse_duration(text: str, tongues: Sequence[str] = ()) -> tuple[timedelta, str]:
    """Reads `3d`, `2 semanas` or `1 day and 12h` from the start of the text.

    Any language's units work. Only those of `tongues` can make a unit ambiguous.
    """
    seconds, end, position = 0.0, 0, 0
    while (part := _PART.match(text, position)) and (readings := _readings(part, tongues)):
        if len(readings) > 1:
            before, after = text[: part.start()], text[part.end() :]
            answers = [
                (duration(timedelta(seconds=s)), f"{before} {s}sec{after}") for s in readings
            ]
            raise Unsure(_("Which do you mean by “{text}”?", text=part[0].strip()), answers)
        seconds += readings[0]
        end = position = part.end()
        if (joint := _JOINT.match(text, end)) and (not joint[1] or _is(joint[1], _AND)):
            position = joint.end()
    if not 1 <= seconds <= _LONGEST:
        raise Refusal(
            _(
                "“{text}” is not a duration from 1 second to 100 years. "
                "Try 10min, 12h, 3d or 2 weeks.",
                text=text[:40],
            )
        )
    return timedelta(seconds=round(seconds)), text[end:]


def _readings(part: re.Match[str], tongues: Iterable[str]) -> list[int]:
    """In Spanish `2s` may be seconds or weeks. From 10 up it is taken for the shorter unit."""
    if part[2] and not _is(part[2], _ONE):
        return []
    amount = float((part[1] or "1").replace(",", "."))
    units = [size for size, words in _UNITS.items() if _is(part[3], words, (SOURCE, *tongues))]
    units = units or [size for size, words in _UNITS.items() if _is(part[3], words)]
    return [round(amount * size) for size in (units if 0 < amount < 10 else units[:1])]


def _is(word: str, words: Text, tongues: Iterable[str] | None = None) -> bool:
    known = (one for tongue in tongues or languages() for one in spellings_in(words, tongue))
    return fold(word) in map(fold, known)


def roughly(span: timedelta) -> Phrase:
    """To the nearest day, hour or minute, whichever is the first to count two."""
    seconds = span.total_seconds()
    unit = next((unit for unit in (DAY, HOUR) if seconds >= 1.75 * unit), MINUTE)
    return duration(timedelta(seconds=round(seconds / unit) * unit))


def duration(span: timedelta) -> Phrase:
    """Its two largest units: "3 days and 4 hours"."""
    days, seconds = span.days, span.seconds
    if days > 7 and not days % 7 and not seconds:
        return _.plural("{count} week", "{count} weeks", days // 7)
    hours, minutes = seconds // HOUR, seconds % HOUR // MINUTE
    parts = [
        _.plural("{count} day", "{count} days", days),
        _.plural("{count} hour", "{count} hours", hours),
        _.plural("{count} minute", "{count} minutes", minutes),
        _.plural("{count} second", "{count} seconds", seconds % MINUTE),
    ]
    if not any(part.count for part in parts):
        return _("less than a minute")
    first = next(position for position, part in enumerate(parts) if part.count)
    return listed([parts[first], *(part for part in parts[first + 1 : first + 2] if part.count)])
