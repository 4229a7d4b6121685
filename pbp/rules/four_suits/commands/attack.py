"""`/attack TARGET [with WEAPON] [by WHO]`, with its parts in any order."""

from dataclasses import dataclass, field
from itertools import cycle

from msgspec.structs import replace

from pbp.api import (
    ALL,
    PLAYING,
    Access,
    Arg,
    AsOne,
    Call,
    Candidate,
    Character,
    Checking,
    Option,
    Phrase,
    Refusal,
    Source,
    Term,
    Unsure,
    after_word,
    as_name,
    choose,
    command,
    ensure_plays,
    find,
    find_cast,
    group_handle,
    handle,
    lines,
    numbered,
    of_term,
    read_characters,
    read_circumstances,
    reveal,
    start,
    take_difficulty,
    update,
    word_group,
)
from pbp.rules.four_suits import attacks, fight
from pbp.rules.four_suits.commands.actors import BY, ensure_due, likely_actors
from pbp.rules.four_suits.fight import Fight
from pbp.rules.four_suits.setting import setting_of
from pbp.rules.four_suits.sheet import health_of, sheet_of
from pbp.rules.four_suits.views.fight import bands
from pbp.rules.four_suits.wording import _

_ASK = "#ask"
"""From a button: ask for the target and the weapon."""
_THEN = "#then"
"""Only ends the list of attackers."""
_WITH = _.words("weapon", "with, using")
_BY_MEANS = _.words("weapon", "by means of")
_ARTICLE = _.words("weapon", "a, an, the, my, his, her, their")
_MANNERS = {
    attacks.BEHIND: _.words("manner", "from behind, behind, unaware, by surprise"),
    attacks.POINT_BLANK: _.words(
        "manner", "point-blank, point blank, at point-blank, at point blank"
    ),
    attacks.MOTIONLESS: _.words("manner", "motionless, motionless target"),
}


@dataclass
class Declared:
    targets: list[Character] = field(default_factory=list)
    everyone: bool = False
    attackers: list[Character] = field(default_factory=list)
    weapon: str = ""
    manners: list[str] = field(default_factory=list)
    difficulty: str = ""
    asking: bool = False
    reason: str = ""
    options: tuple[Option, ...] = ()

    def __str__(self) -> str:
        """What has been read so far, as text that reads the same again."""
        targets = "all" if self.everyone else ", ".join(map(handle, self.targets))
        by = f"by {', '.join(map(handle, self.attackers))}" if self.attackers else ""
        manners = (_MANNERS[key].message.partition(",")[0] for key in self.manners)
        weapon = f"with {self.weapon}" if self.weapon else ""
        return " ".join(
            filter(
                None,
                (by, _ASK if self.asking else _THEN, targets, weapon, *manners, self.difficulty),
            )
        )


def _read(text: str, call: Call) -> tuple[Declared, str]:
    declared = Declared(asking=call.invocation.guided)
    try:
        while (rest := _take(declared, text.lstrip(" ,"), call)) is not None:
            text = rest
        _complete(declared, text, call)
        source = Source.SITUATION if call.directs else Source.WRITTEN
        declared.reason, declared.options = read_circumstances(text, source)
    except Unsure as unsure:
        raise unsure.after(f"{declared} ") from None
    return declared, ""


def _take(declared: Declared, text: str, call: Call) -> str | None:
    """Reads one more part, and returns what follows it."""
    if text.startswith((_ASK, _THEN)):
        declared.asking |= text.startswith(_ASK)
        return text.removeprefix(_ASK).removeprefix(_THEN)
    for key, words in _MANNERS.items():
        if (rest := after_word(text, words)) is not None:
            declared.manners.append(key)
            return rest
    if not declared.attackers and (named := after_word(text, BY)) and _names_someone(named, call):
        declared.attackers, rest = _prefixed("by ", named, call)
        return rest
    if not declared.weapon and (rest := _take_weapon(declared, text, call)) is not None:
        return rest
    if not declared.targets and not declared.everyone:
        if (rest := after_word(text, ALL)) is not None and not _names_someone(text, call):
            declared.everyone = True
            return rest
        if text and text[0] != ";":
            declared.targets, rest = _prefixed("", text, call)
            return rest
    elif call.directs and not declared.difficulty and (difficulty := take_difficulty(text, call)):
        declared.difficulty = difficulty[0]
        return difficulty[1]
    return None


def _names_someone(text: str, call: Call) -> bool:
    """Only a good part of a name will do, since "por" also starts ordinary phrases."""
    found = find_cast(text, call)
    return found is not None and len(found.head) > 2


def _prefixed(word: str, text: str, call: Call) -> tuple[list[Character], str]:
    try:
        return read_characters(text, call)
    except Unsure as unsure:
        raise unsure.after(word) from None


def _weapons(call: Call) -> list[Candidate[Term]]:
    weapons = setting_of(call.draft).weapons
    return [of_term(Term(id, weapon.name, weapon.aliases)) for id, weapon in weapons.items()]


def _take_weapon(declared: Declared, text: str, call: Call) -> str | None:
    """What a director attacks "with" may be the attacker rather than the weapon."""
    known, named = _weapons(call), after_word(text, _WITH)
    bare = named if named is not None else after_word(text, _BY_MEANS) or text
    bare = after_word(bare, _ARTICLE) or bare
    if (named is not None or declared.targets) and (found := find(bare, known, prefixes=False)):
        declared.weapon = found.candidates[0].value.id
        return found.rest
    if named is None:
        return None
    if call.directs and not declared.attackers and _names_someone(named, call):
        declared.attackers, rest = _prefixed("by ", named, call)
        return rest
    try:
        weapon, rest = choose(bare, known, _("With what?"))
    except Unsure as unsure:
        raise unsure.after("with ") from None
    declared.weapon = weapon.id
    return rest


def _doubt_weapon(declared: Declared, rest: str, call: Call) -> None:
    """Asks when told to, or when the description names another weapon than the likeliest."""
    setting, attacker = setting_of(call.draft), declared.attackers[0]
    theirs, words = attacks.weapons_of(setting, attacker), rest.partition(";")[0].split()[:40]
    found = (find(word, _weapons(call), prefixes=False) for word in words)
    named = [one.candidates[0].value.id for one in found if one]
    ids = dict.fromkeys([*named, theirs[0]])
    if declared.asking:
        ids = dict.fromkeys(setting.weapons if attacker.npc else theirs)
    if declared.asking or len(ids) > 1:
        answers = [(setting.weapons[id].name, f"with {id} {rest}") for id in ids]
        raise Unsure(_("With what?"), answers, discreet=attacker.npc and not declared.asking)


def _complete(declared: Declared, rest: str, call: Call) -> None:
    """Asks for whatever is missing. Each answer is added to what has been read."""
    if not declared.attackers:
        likely = likely_actors(call)
        if call.directs or len(likely) > 1:
            likely = [one for one in likely if one not in declared.targets]
        if len(likely) != 1:
            raise _whom(
                _("Who attacks?"), "by ", likely or _others(declared, call), rest, groups=True
            )
        declared.attackers = likely
    if declared.everyone:
        declared.targets = _enemies(declared, call)
    if not declared.targets:
        declared.asking = True
        raise _whom(_("Attack whom?"), "", _others(declared, call), rest, groups=False)
    if len(declared.targets) > len(declared.attackers) == 1:
        among, declared.targets, declared.everyone = declared.targets, [], False
        able = [one for one in among if health_of(one).can_act]
        if len(able) != 1:
            raise _whom(_("Attack whom?"), "", able or among, rest, groups=False)
        declared.targets = able
    if not declared.weapon:
        _doubt_weapon(declared, rest, call)


def _others(declared: Declared, call: Call) -> list[Character]:
    """The standing first, and in a fight only those who are in it."""
    draft, taken = call.draft, (*declared.attackers, *declared.targets)
    everyone = fight.fighters(draft) if draft.find(Fight) else draft.all(Character)
    met = [one for one in everyone if one not in taken and not one.hidden]
    return [one for one in met if health_of(one).can_act] or met


def _enemies(declared: Declared, call: Call) -> list[Character]:
    others = _others(declared, call)
    return [one for one in others if one.npc != declared.attackers[0].npc] or others


def _whom(
    question: Phrase, word: str, among: list[Character], rest: str, *, groups: bool
) -> Exception:
    if not among:
        return Refusal(_("There is nobody to attack or to attack with. See /character and /npc."))
    whole = [band for band in bands(among) if len(band) > 1 and groups]
    answers = [(word_group(band), f"{word}{group_handle(band[0])} {rest}") for band in whole]
    return Unsure(
        question, [*answers, *((one.name, f"{word}{handle(one)} {rest}") for one in among)]
    )


_DECLARED = Arg(_("TARGET [with WEAPON] [by WHO]"), _read)


@command(
    _.words("command", "attack"),
    _("Attack someone"),
    Access.MEMBER,
    _DECLARED,
    example=_("Bandit 2 with revolver from behind"),
    when=PLAYING,
    featured=True,
)
def attack(call: Call) -> None:
    """Several attackers share one alert, and take the targets in turn."""
    draft, declared = call.draft, call[_DECLARED]
    due = [one for one in declared.attackers if one in fight.due(draft)]
    attackers = due or declared.attackers
    if len({one.player for one in attackers}) > 1:
        raise Refusal(_("Those characters have different players. Declare one attack for each."))
    checks = []
    for attacker, target in zip(attackers, cycle(declared.targets), strict=False):
        ensure_plays(call, attacker)
        ensure_due(call, attacker)
        if attacker == target:
            raise Refusal(_("{name} cannot be both attacker and target.", name=attacker.name))
        weapon = declared.weapon or attacks.weapons_of(setting_of(draft), attacker)[0]
        check = attacks.attack(draft, attacker, target, weapon, by_player=not call.directs)
        reason = as_name(lines(check.reason, declared.reason))
        given = declared.options if call.directs else ()
        checks.append(
            replace(
                check,
                difficulty=declared.difficulty or check.difficulty,
                reason=reason,
                options=given,
            )
        )
        update(draft, attacker, replace(sheet_of(attacker), weapon=weapon))
    first, *others = numbered(draft, checks)
    _draw_in(call, [*attackers, *declared.targets])
    written = () if call.directs else declared.options
    start(draft, AsOne(Checking(first, tuple(declared.manners), written), tuple(others)))


def _draw_in(call: Call, characters: list[Character]) -> None:
    """Whoever attacks or is attacked has been met and, if there is a fight, is in it."""
    for character in characters:
        reveal(call.draft, character)
    if current := call.draft.find(Fight):
        call.draft.put(fight.joined_by(current, characters))
