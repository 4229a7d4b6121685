"""A person's own settings: time zone, quiet hours, digest and snooze."""

import re
from datetime import time, timedelta

from msgspec.structs import replace

from pbp.chat.args.basic import OFF, is_word
from pbp.chat.command import Access, Arg, Call, Unsure, command
from pbp.chat.durations import duration, wait_of
from pbp.chat.language import every_spelling
from pbp.chat.notes import Button, Invoke, Note
from pbp.chat.preferences import Preferences
from pbp.chat.zones import city_of, zones_like, zones_named
from pbp.game import limits
from pbp.game.text import Phrase, Refusal, _, lines
from pbp.game.words import fold

_HOUR = re.compile(
    r"(?<![0-9])([0-9]{1,2})(?:[:.h]?([0-5][0-9]))?(?![0-9])\s*(?:([ap])\.?\s?m\b\.?)?",
    re.IGNORECASE,
)
_HALVES = {
    "am": _.words("hour", "in the morning"),
    "pm": _.words("hour", "in the afternoon, in the evening"),
    "night": _.words("hour", "at night"),
}
_LONGEST_QUIET_HOURS = 16
_LONGEST_SNOOZE = timedelta(weeks=1)
_ZONES_OFFERED = 12


def _read_zone(text: str, call: Call) -> tuple[str, str]:
    if not text:
        question = _("Where are you? Type a city, a zone such as Europe/Madrid, or UTC-3.")
        raise Unsure(question, typed=True, missing=True)
    zones = zones_named(limits.within(text, limits.NAME))
    if len(zones) == 1:
        return zones[0], ""
    offered = zones or zones_like(text)
    if not 0 < len(offered) <= _ZONES_OFFERED:
        raise Refusal(
            _(
                "I cannot tell a time zone from “{text}”. "
                "Try the nearest large city, or an offset such as UTC-3.",
                text=text,
            )
        )
    answers = [(city_of(zone, call.language), zone) for zone in offered]
    raise Unsure(_("Which do you mean by “{text}”?", text=text), answers, columns=1)


def _hours(text: str, count: int) -> list[time] | None:
    """Times of day, such as 9, 9:30, 21h or 9pm."""
    text = fold(text)
    for half, words in _HALVES.items():
        for word in sorted(map(fold, every_spelling(words)), key=len, reverse=True):
            text = re.sub(rf"(?<=[0-9])h? ?{re.escape(word)}\b", half, text)
    found = _HOUR.findall(text.replace("12night", "0").replace("night", "pm"))
    if len(found) != count or any(int(hour) > (12 if half else 24) for hour, _m, half in found):
        return None
    return [
        time(int(hour) % (12 if half else 24) + 12 * (half.lower() == "p"), int(minute or 0))
        for hour, minute, half in found
    ]


def _read_quiet(text: str, call: Call) -> tuple[tuple[time, time] | None, str]:
    if not text:
        usual = ("22:00–08:00", "23:00–09:00", "00:00–10:00")
        answers: list[tuple[Phrase, str]] = [
            *((span, span) for span in usual),
            (_("Turn off"), "off"),
        ]
        raise Unsure(_("When should I keep quiet?"), answers, typed=True, missing=True)
    if is_word(text, OFF):
        return None, ""
    hours = _hours(text, 2)
    if hours is None or hours[0] == hours[1]:
        raise Refusal(_("Give two different times, such as 22:00-8:00 or 10pm to 8am."))
    start, end = hours
    unclear = 0 < start.hour < 12 and not re.match(r"\D*[0-9:.]+\s*a\.?\s?m", text, re.IGNORECASE)
    if unclear and (end.hour - start.hour) % 24 > _LONGEST_QUIET_HOURS:
        readings = ((start.replace(hour=start.hour + 12), ""), (start, "am"))
        spans = [
            (f"{one:%H:%M}–{end:%H:%M}", f"{one:%H:%M}{half}–{end:%H:%M}") for one, half in readings
        ]
        raise Unsure(_("Which do you mean by “{text}”?", text=text[: limits.NAME]), spans)
    return (start, end), ""


def _read_digest(text: str, call: Call) -> tuple[time | None, str]:
    if not text:
        answers = [*((hour, hour) for hour in ("09:00", "14:00", "20:00")), (_("Turn off"), "off")]
        question = _("At what time do you want a daily list of what you owe?")
        raise Unsure(question, answers, typed=True, missing=True)
    if is_word(text, OFF):
        return None, ""
    if hours := _hours(text, 1):
        return hours[0], ""
    raise Refusal(_("Give one time of day, such as 9:00 or 8pm."))


_ZONE = Arg(_("CITY|ZONE|OFFSET"), _read_zone)
_QUIET = Arg(_("FROM-UNTIL|off"), _read_quiet)
_DIGEST = Arg(_("TIME|off"), _read_digest)
_SNOOZE = wait_of(_("For how long?"), ("1h", "4h", "1d", "3d"), off=False)


def word_zone(preferences: Preferences) -> Phrase:
    zone = preferences.zone or "UTC"
    shown = f"UTC{zone}" if zone[0] in "+-" else zone.replace("_", " ")
    return _("Time zone: {zone}", zone=shown)


def word_quiet(preferences: Preferences) -> Phrase:
    if preferences.quiet is None:
        return _("Quiet hours: none")
    return _("Quiet hours: {hours}", hours="{:%H:%M}–{:%H:%M}".format(*preferences.quiet))


def word_digest(preferences: Preferences) -> Phrase:
    if preferences.digest is None:
        return _("Daily digest: off")
    return _("Daily digest: {hour}", hour=preferences.digest.strftime("%H:%M"))


@command(
    _.words("command", "timezone, tz"),
    _("Set your time zone"),
    Access.ANYONE,
    _ZONE,
    example=_("New York"),
)
def timezone(call: Call) -> Note:
    preferences = replace(call.desk.preferences, zone=call[_ZONE])
    call.desk.set_preferences(preferences)
    local = f"{call.desk.now.astimezone(preferences.tzinfo):%H:%M}"
    return Note(lines(word_zone(preferences), _("It is {hour} there now.", hour=local)))


@command(
    _.words("command", "quiet"),
    _("Set the hours in which reminders wait and alerts make no sound"),
    Access.ANYONE,
    _QUIET,
    example=_("22:00-8:00"),
)
def quiet(call: Call) -> Note:
    preferences = replace(call.desk.preferences, quiet=call[_QUIET])
    return _saved(call, preferences, word_quiet(preferences), call[_QUIET])


@command(
    _.words("command", "digest"),
    _("Get a daily list of what you owe in all your games"),
    Access.ANYONE,
    _DIGEST,
    example=_("9:00"),
)
def digest(call: Call) -> Note:
    preferences = replace(call.desk.preferences, digest=call[_DIGEST])
    return _saved(call, preferences, word_digest(preferences), call[_DIGEST])


def _saved(call: Call, preferences: Preferences, said: Phrase, hours: object) -> Note:
    call.desk.set_preferences(preferences)
    if hours is None or preferences.zone is not None:
        return Note(said)
    button = Button(_("Set my time zone"), Invoke("timezone"))
    return Note(lines(said, _("That is in UTC until you tell me where you are.")), [[button]])


@command(
    _.words("command", "snooze"),
    _("Put off your reminders"),
    Access.ANYONE,
    _SNOOZE,
    example=_("4h"),
)
def snooze(call: Call) -> Note:
    span = call[_SNOOZE]
    assert span is not None
    if span > _LONGEST_SNOOZE:
        raise Refusal(_("A snooze lasts a week at most. For longer, tell the table with /away."))
    if not call.desk.snooze(span):
        raise Refusal(_("You have no reminders to put off."))
    return Note(_("I will remind you in {duration}.", duration=duration(span)), fleeting=True)
