"""The limits in Discord's API reference, and the errors that enforce them."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

LOCALES = re.findall(
    r"\S+",
    "id da de en-GB en-US es-ES es-419 fr hr it lt hu nl no pl pt-BR ro fi sv-SE vi tr cs el bg ru "
    "uk hi th zh-CN ja zh-TW ko",
)
LARGEST_FILE = 10 * 2**20
REQUESTS_A_SECOND = 50
ROW, BUTTON, SELECT = 1, 2, 3


class ApiError(Exception):
    def __init__(self, status: int, code: int, message: str, **more: object) -> None:
        super().__init__(message)
        self.status = status
        self.body: Json = {"code": code, "message": message, **more}


def too_many(seconds: float, *, everywhere: bool = False) -> ApiError:
    more = {"retry_after": seconds, "global": everywhere}
    return ApiError(429, 0, "You are being rate limited.", **more)


def require(condition: object, what: str) -> None:
    if not condition:
        raise ApiError(400, 50035, f"Invalid Form Body: {what}")


def check_length(what: str, text: object, least: int, most: int) -> None:
    """In UTF-16 units, the stricter reading of “characters”."""
    require(isinstance(text, str) and not re.search("[\ud800-\udfff]", text), f"{what} is not text")
    require(least <= len(str(text).encode("utf-16-le")) // 2 <= most, f"length of {what}")


def check_unique(what: str, values: Sequence[str]) -> None:
    require(len(values) == len(set(values)), f"duplicate {what}")


def check_message(body: Json, files: dict[str, bytes]) -> None:
    content, embeds = body.get("content") or "", body.get("embeds") or []
    rows = body.get("components") or []
    if not (content.strip() or embeds or rows or files):
        raise ApiError(400, 50006, "Cannot send an empty message")
    if any(len(file) > LARGEST_FILE for file in files.values()):
        raise ApiError(413, 40005, "Request entity too large")
    check_length("content", content, 0, 2000)
    check_length("nonce", str(body.get("nonce", "")), 0, 25)
    require(len(embeds) <= 10, "too many embeds")
    for embed in embeds:
        check_length("embed description", embed.get("description"), 1, 4096)
    check_length("all embeds", "".join(embed["description"] for embed in embeds), 0, 6000)
    allowed = body.get("allowed_mentions") or {}
    require(len(allowed.get("users", ())) <= 100, "too many allowed mentions")
    require(not ("users" in allowed.get("parse", ()) and allowed.get("users")), "users twice")
    _check_rows(rows)


def _check_rows(rows: list[Json]) -> None:
    require(len(rows) <= 5, "too many rows")
    check_unique("custom_id", [one["custom_id"] for row in rows for one in row["components"]])
    for row in rows:
        kinds = [one["type"] for one in row["components"]]
        require(row["type"] == ROW and kinds, "not a row")
        require(kinds == [SELECT] or (set(kinds) == {BUTTON} and len(kinds) <= 5), "row too wide")
        for one in row["components"]:
            check_length("custom_id", one["custom_id"], 1, 100)
            if one["type"] == BUTTON:
                check_length("label", one.get("label", "").strip(), 1, 80)
            else:
                _check_select(one)


def _check_select(select: Json) -> None:
    require(1 <= len(select["options"]) <= 25, "number of options")
    require(select.get("min_values", 1) or not select.get("required", True), "min_values")
    check_length("placeholder", select.get("placeholder", ""), 0, 150)
    check_unique("option value", [option["value"] for option in select["options"]])
    for option in select["options"]:
        check_length("option label", option["label"], 1, 100)
        check_length("option value", option["value"], 1, 100)


def localized(described: Json, key: str, locale: str) -> str:
    return (described.get(f"{key}_localizations") or {}).get(locale, described[key])


def check_commands(commands: list[Json]) -> None:
    if len(commands) > 100:
        raise ApiError(400, 30032, "Maximum number of application commands reached")
    _check_named(commands)
    for command in commands:
        require(len(command.get("options", ())) <= 25, "too many options")
        _check_named(command.get("options", []))


def _check_named(siblings: list[Json]) -> None:
    for one in siblings:
        for key in ("name_localizations", "description_localizations"):
            require(set(one.get(key) or ()) <= set(LOCALES), "unknown locale")
    for locale in ("", *LOCALES):
        check_unique("name", [localized(one, "name", locale) for one in siblings])
        for one in siblings:
            name = localized(one, "name", locale)
            require(re.fullmatch(r"[-'\w]{1,32}", name) and name == name.lower(), f"name {name}")
            check_length("description", localized(one, "description", locale), 1, 100)


def check_choices(choices: list[Json]) -> None:
    require(len(choices) <= 25, "too many choices")
    for choice in choices:
        check_length("choice name", choice["name"], 1, 100)
        check_length("choice value", choice["value"], 0, 100)
