"""Takes in a setting file that a director has edited."""

from collections.abc import Mapping, MutableMapping
from itertools import combinations
from typing import Any

import tomlkit

from pbp.api import Draft, Refusal, Term, TomlFile, fold, read_toml, set_setting
from pbp.rules.four_suits.setting import HOUSE, HouseSetting, Setting, setting_of, text_of
from pbp.rules.four_suits.wording import _


def load(draft: Draft, text: str) -> None:
    """A file with every section replaces the setting. A shorter one changes only what it names."""
    file = read_toml(text)
    text = file.text
    if not file.data:
        raise Refusal(_("That file is empty. Get the current one with /setting file."))
    if not set(Setting.__struct_fields__) <= set(file.data):
        current = tomlkit.parse(text_of(draft))
        _merge(current, file.data)
        text = tomlkit.dumps(current)
    setting = file.convert(read_toml(text).data, Setting)
    _check(setting, file)
    if setting == setting_of(draft):
        raise Refusal(_("That file changes nothing. Edit it, save it, and send it again."))
    draft.put(HouseSetting(0, text))
    set_setting(draft, Term(HOUSE, setting.name))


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
            raise file.fault(("skills", other), _("it has the same name as {other}.", other=one))
    taken: dict[str, str] = {}
    for section in ("abilities", "weapons", "conditions"):
        for key in getattr(setting, section):
            if taken.setdefault(key, section) != section:
                twin = f"{taken[key]}.{key}"
                raise file.fault((section, key), _("it has the same name as {other}.", other=twin))
