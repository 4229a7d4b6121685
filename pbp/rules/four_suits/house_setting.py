"""Takes in a setting file that a director has edited."""

from collections.abc import Iterator, Mapping, MutableMapping
from itertools import combinations
from typing import Any

import msgspec
import tomlkit

from pbp.api import Draft, Refusal, Term, TomlFile, fold, listed, read_toml, set_setting
from pbp.rules.four_suits.setting import HOUSE, HouseSetting, Setting, setting_of, text_of
from pbp.rules.four_suits.wording import _

_NEARLY_WHOLE = 3


def load(draft: Draft, text: str) -> None:
    """A file with every section replaces the setting. A shorter one changes only what it names."""
    file = read_toml(text)
    text = file.text
    if not file.data:
        raise Refusal(_("That file is empty. Get the current one with /setting file."))
    missing = [section for section in Setting.__struct_fields__ if section not in file.data]
    if 0 < len(missing) <= _NEARLY_WHOLE:
        raise Refusal(
            _(
                "That looks like the whole setting, but it lacks {sections}. "
                "Put that back, or send a file with only what changes.",
                sections=listed(missing),
            )
        )
    if missing:
        current = tomlkit.parse(text_of(draft))
        _merge(current, file.data)
        text = tomlkit.dumps(current)
    setting = file.convert(read_toml(text).data, Setting)
    _check(setting, file)
    changes = tuple(_differences(*map(msgspec.to_builtins, (setting_of(draft), setting))))
    if not changes:
        raise Refusal(_("That file changes nothing. Edit it, save it, and send it again."))
    draft.put(HouseSetting(0, text))
    set_setting(draft, Term(HOUSE, setting.name), changes)


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for section, value in new.items():
        if section == "name" and value != old[section]:
            yield section
        elif section != "name":
            keys = dict.fromkeys([*value, *old[section]])
            yield from (f"{section}.{k}" for k in keys if value.get(k) != old[section].get(k))


def _merge(current: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    """A new name replaces the old in every language, so that no stale one lingers."""
    for key, value in changes.items():
        known = next((one for one in current if one.lower() == key), key)
        if key != "name" and isinstance(value, dict) and isinstance(current.get(known), dict):
            _merge(current[known], value)
        else:
            current[known] = _inline(value) if isinstance(value, dict) else value


def _inline(values: Mapping[str, Any]) -> Any:
    table = tomlkit.inline_table()
    table.update({k: _inline(v) if isinstance(v, dict) else v for k, v in values.items()})
    return table


def _check(setting: Setting, file: TomlFile) -> None:
    success, partial = setting.ladder.success, setting.ladder.at_least_partial
    if len(success) != len(partial) or any(a > b for a, b in zip(success, partial, strict=True)):
        cause = _("it needs as many numbers as success, and none lower than the one there.")
        raise file.fault(("ladder", "at_least_partial"), cause)
    for key, rungs in (("success", success), ("at_least_partial", partial)):
        if list(rungs) != sorted(rungs):
            raise file.fault(("ladder", key), _("its numbers must not go down."))
    if not any(weapon.always_at_hand for weapon in setting.weapons.values()):
        raise file.fault(("weapons",), _("one weapon, such as fists, needs always_at_hand = true."))
    for (one, first), (other, second) in combinations(setting.skills.items(), 2):
        if {*map(fold, Term(one, first.name).names)} & {*map(fold, Term(other, second.name).names)}:
            edited, kept = (other, one) if other in file.data.get("skills", ()) else (one, other)
            cause = _("it has the same name as {other}.", other=kept)
            raise file.fault(("skills", edited, "name"), cause)
    taken: dict[str, str] = {}
    for section in ("abilities", "weapons", "conditions"):
        for key in getattr(setting, section):
            if taken.setdefault(key, section) != section:
                twin = f"{taken[key]}.{key}"
                raise file.fault((section, key), _("it has the same name as {other}.", other=twin))
