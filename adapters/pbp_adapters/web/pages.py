"""Renders the templates. Whatever is put in them is escaped."""

from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined

from pbp.api import Style, listed, plain
from pbp.api.provisional import View
from pbp_adapters.web.alerts import alerts_of
from pbp_adapters.web.wording import ANYONE, DIRECTING, JOINING, KEEPING, PLAYING, WORDS, _

_TEMPLATES = Environment(
    loader=PackageLoader("pbp_adapters.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["tags"] = {
    Style.BOLD: "b",
    Style.MENTION: "b",
    Style.ITALIC: "i",
    Style.CODE: "code",
    Style.STRUCK: "s",
}


@cache
def _words(language: str) -> dict[str, str]:
    return {key: plain(text, language) for key, text in WORDS.items()}


def render(template: str, language: str, **values: object) -> str:
    say = partial(plain, language=language)
    return _TEMPLATES.get_template(template).render(
        values, language=language, t=_words(language), say=say
    )


def table_values(view: View) -> dict[str, object]:
    cards = {
        kind: [one for one in view.cards if one.kind == kind]
        for kind in ("about", "tracker", "owed", "offer", "sheet")
    }
    own = DIRECTING if view.directs else PLAYING if view.plays else ()
    last = view.story[-1] if view.story else None
    asking = last and last.private and (last.message.wants_reply or last.message.choices)
    awaited = _("Waiting for {names}.", names=listed(view.awaited)) if view.awaited else None
    return {
        "view": view,
        "cards": cards,
        "shortcuts": (*(own or JOINING), *ANYONE),
        "ways_in": () if own or asking else (*view.ways_in, *JOINING),
        "alerts": alerts_of(view),
        "keeping": KEEPING,
        "awaited": awaited,
    }
