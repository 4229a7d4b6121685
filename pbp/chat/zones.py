"""Time zones as people name them: a city, a country, an IANA name or an offset."""

import re
from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global

from pbp.chat.language import languages
from pbp.game.words import fold

_OFFSET = re.compile(r"(?:utc|gmt)?\s*([-+−–])\s*([0-9]{1,2})(?:[:.]?([0-5][0-9]))?h?")

# Large cities that name no zone, and abbreviations, which mean a region's summer time as well.
_ALSO = {
    "Europe/Madrid": "Alicante, Barcelona, Bilbao, Córdoba, Granada, Málaga, Mérida, Murcia, "
    "Oviedo, Palma, Salamanca, Sevilla, Seville, Valencia, Valladolid, Vigo, Zaragoza, CET, CEST",
    "Atlantic/Canary": "Gran Canaria, Las Palmas, Tenerife",
    "Europe/London": "Birmingham, Cardiff, Edinburgh, England, Glasgow, Manchester, UK, BST",
    "Europe/Berlin": "Cologne, Frankfurt, Hamburg, Munich",
    "Europe/Rome": "Milan, Naples",
    "Europe/Lisbon": "Oporto, Porto",
    "America/New_York": "Atlanta, Boston, Miami, NYC, Philadelphia, Washington, ET, EST, EDT",
    "America/Chicago": "Austin, Dallas, Houston, Minneapolis, New Orleans, CT, CST, CDT",
    "America/Denver": "Salt Lake City, MT, MST, MDT",
    "America/Los_Angeles": "Las Vegas, Portland, San Diego, San Francisco, Seattle, PT, PST, PDT",
    "America/Toronto": "Montreal, Ottawa",
    "America/Mexico_City": "CDMX, Guadalajara, Puebla, Querétaro",
    "America/Bogota": "Barranquilla, Cali, Medellín",
    "America/Caracas": "Maracaibo, Valencia",
    "America/Guayaquil": "Quito",
    "America/Lima": "Arequipa, Cusco",
    "America/Santiago": "Santiago de Chile, Valparaíso",
    "America/Argentina/Buenos_Aires": "La Plata, Rosario",
    "America/Sao_Paulo": "Brasilia, Rio de Janeiro",
    "Asia/Kolkata": "Bangalore, Delhi, Mumbai, New Delhi",
    "Asia/Shanghai": "Beijing, Pekín",
    "UTC": "GMT, UTC, Z",
}


def zones_named(text: str) -> list[str]:
    """Several if the name is ambiguous, and none if it is unknown."""
    if offset := _OFFSET.fullmatch(fold(text)):
        hours, sign = int(offset[2]), "+" if offset[1] == "+" else "-"
        return [f"{sign}{hours:02}:{offset[3] or '00'}"] if hours <= 14 else []
    city, _comma, country = text.partition(",")
    in_both = [zone for zone in _named(city) if zone in _named(country)]
    return _named(text) or in_both


def zones_like(text: str) -> list[str]:
    """Guesses, to be confirmed: near misses, or the halves of "city, country"."""
    close = get_close_matches(_key(text), _index(), n=3, cutoff=0.75)
    city, _comma, country = text.partition(",")
    guesses = [*_named(country)[:3], *_named(city)] or [z for name in close for z in _named(name)]
    return list(dict.fromkeys(guesses))


def _named(name: str) -> list[str]:
    return _index().get(_key(name), [])


def city_of(zone: str, language: str) -> str:
    """Such as "Ciudad de México, México"."""
    locale = Locale.parse(language)
    city = locale.time_zones.get(zone, {}).get("city") or zone.rpartition("/")[2].replace("_", " ")
    country = locale.territories.get(get_global("zone_territories").get(zone, ""))
    return f"{city}, {country}" if country else city


def _key(name: str) -> str:
    return fold(name.replace("_", " ").strip(" ."))


@cache
def _index() -> dict[str, list[str]]:
    installed, territories = available_timezones(), get_global("zone_territories")
    locales = [Locale.parse(language) for language in languages()]
    index: defaultdict[str, list[str]] = defaultdict(list)
    for zone in sorted(installed & set(territories), key=lambda zone: (zone not in _ALSO, zone)):
        if zone.startswith("Etc/"):
            continue
        names = {zone.rpartition("/")[2]}
        names |= {locale.time_zones.get(zone, {}).get("city", "") for locale in locales}
        names |= {locale.territories.get(territories[zone], "") for locale in locales}
        for name in {_key(name) for name in names if name}:
            index[name].append(zone)
    for zone, cities in _ALSO.items():
        for city in map(_key, cities.split(",")):
            index[city] = list(dict.fromkeys([zone, *index[city]]))
    for zone in sorted(installed):
        if "/" in zone:
            index[_key(zone)] = [zone]
            index.setdefault(_key(zone.rpartition("/")[2]), [zone])
    return dict(index)
