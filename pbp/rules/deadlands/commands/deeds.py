"""Reads a deed as it is typed, and asks for whatever it lacks."""

from dataclasses import dataclass

from msgspec.structs import replace

from pbp.api import Call, Character, Option, Refusal, Source, State, Term, Unsure
from pbp.api.provisional import ActionLine, read_circumstances
from pbp.rules.deadlands.body.medicine import ailments
from pbp.rules.deadlands.commands.parts import own_characters, take_count, take_yards
from pbp.rules.deadlands.fight.declaring import ARMED, TARGETED, must_declare
from pbp.rules.deadlands.fight.deeds import MOST_FANNED, Deed, Verb, forbidden
from pbp.rules.deadlands.fight.duel import duelling, duellists
from pbp.rules.deadlands.fight.fighters import (
    Fighter,
    enemies_of,
    has_in_hand,
    is_foe,
    usual_weapon,
)
from pbp.rules.deadlands.gear import weapons_of
from pbp.rules.deadlands.position import Flag
from pbp.rules.deadlands.setting import setting_of
from pbp.rules.deadlands.sheet import has_flag, is_up, sheet_of
from pbp.rules.deadlands.vocabulary import GAIT_WORDS, MANNER_WORDS
from pbp.rules.deadlands.wording import _

_BULLETS = _.words("unit", "bullets, bullet, shots, rounds")
_LONGEST_TEXT = 200


@dataclass
class DeedLine(ActionLine):
    verb: Verb = Verb.ATTACK
    skill: str = ""
    yards: int | None = None
    bullets: int = 0
    text: str = ""
    options: tuple[Option, ...] = ()

    def __str__(self) -> str:
        yards = "" if self.yards is None else f" {self.yards} yards"
        return super().__str__() + yards + (f" {self.bullets} bullets" if self.bullets else "")

    def take(self, text: str, call: Call) -> str | None:
        if self.verb is Verb.ATTACK and (distance := take_yards(text)):
            self.yards, rest = distance
        elif "fan" in self.manners and (fired := take_count(text, _BULLETS, MOST_FANNED, 1)):
            self.bullets, rest = fired
        else:
            return super().take(text, call)
        return rest

    @property
    def splits(self) -> bool:
        """One attacker can take several targets."""
        return "fan" in self.manners or "two-guns" in self.manners

    def deeds(self, state: State) -> dict[int, Deed]:
        """By actor. Several of them take the targets in turn."""
        found = {}
        for position, actor in enumerate(self.actors):
            shared = self.splits and len(self.actors) == 1
            targets = self.targets[position % len(self.targets) :] if self.targets else []
            weapon = (self.weapon or self._likeliest(state, actor)) * (self.verb in ARMED)
            deed = Deed(self.verb, (), weapon, (), self.yards, self.bullets, self.skill, self.text)
            for manner in self.manners:
                deed = deed.with_manner(manner)
            if self.verb is Verb.ATTACK and not is_up(targets[0]):
                deed = deed.with_manner("fallen")
            if self.verb is Verb.PUSH and has_flag(actor, Flag.MOUNTED) and not deed.manners:
                deed = deed.with_manner("ride")
            ids = tuple(one.id for one in targets[: None if shared else 1])
            found[actor.id] = replace(deed, targets=ids, options=self.options)
        return found

    def _likeliest(self, state: State, actor: Character) -> str:
        """The first of theirs that suits the deed."""
        ids = list(dict.fromkeys([usual_weapon(state, actor), *weapons_of(state, actor)]))
        if self.verb in (Verb.RELOAD, Verb.SPEEDLOAD):
            return next((id for id in ids if id in sheet_of(actor).empty_chambers), ids[0])
        if self.verb is Verb.DRAW:
            return next((id for id in ids if not has_in_hand(state, actor, id)), ids[0])
        deeds = (Deed(self.verb, (), id, tuple(self.manners)) for id in ids)
        return next((one.weapon for one in deeds if not forbidden(state, actor, one)), ids[0])


def read_deed(verb: Verb, text: str, call: Call, skill: str = "") -> DeedLine:
    weapons = setting_of(call.draft).weapons.items() if verb in ARMED else ()
    moving = verb in (Verb.MOVE, Verb.RUN, Verb.PUSH)
    line = DeedLine(
        [Term(id, weapon.name, weapon.aliases) for id, weapon in weapons],
        MANNER_WORDS if verb is Verb.ATTACK else GAIT_WORDS if moving else {},
        call.guided,
        targeted=verb in TARGETED,
        verb=verb,
        skill=skill,
    )
    try:
        text = line.read(text, call)
        if "bead1" in line.manners and text.strip()[:1].isdecimal():
            raise Refusal(_("A bead takes one, two or three cards."))
        _complete(line, text, call)
        source = Source.SITUATION if call.directs else Source.WRITTEN
        line.text, line.options = read_circumstances(text, source)
    except Unsure as unsure:
        raise unsure.after(f"{line} ") from None
    if len(line.text) > _LONGEST_TEXT:
        raise Refusal(
            _("Keep that to {most} characters, and tell the rest in a post.", most=_LONGEST_TEXT)
        )
    return line


def _complete(line: DeedLine, rest: str, call: Call) -> None:
    if not line.actors:
        own = own_characters(call)
        if line.verb is not Verb.TREAT:
            own = [one for one in own if one not in line.targets] or own
        due = [one for one in own if must_declare(call.draft, one) or duelling(call.draft, one)]
        likely = due or [one for one in own if is_up(one)] or own
        if line.verb is Verb.TREAT and call.directs and not due:
            posse = (one for one in call.draft.all(Character) if one not in own and not one.npc)
            likely = [*filter(is_up, posse), *likely]
        if len(likely) != 1:
            raise line.which_actor(_("Who does it?"), likely or _others(line, call), rest)
        line.actors = likely
    if line.targeted:
        _complete_targets(line, rest, call)
    if line.verb is Verb.ATTACK and not line.weapon:
        theirs = weapons_of(call.draft, line.actors[0])
        ids = theirs if line.asking else [*line.weapons_in(rest), theirs[0]]
        if len(set(ids)) > 1:
            raise line.which_weapon(list(dict.fromkeys(ids)), rest)


def _complete_targets(line: DeedLine, rest: str, call: Call) -> None:
    question = _("Who is to be treated?") if line.verb is Verb.TREAT else _("Against whom?")
    if line.everyone:
        line.targets = _others(line, call)
    if not line.targets and duelling(call.draft, line.actors[0]):
        line.targets = [one for one in duellists(call.draft) if one != line.actors[0]]
    if not line.targets:
        line.asking = True
        if line.verb is Verb.TREAT and not _others(line, call):
            raise Refusal(_("Nobody has an untreated wound."))
        raise line.which_target(question, _others(line, call), rest)
    if len(line.targets) > 1:
        wanted = [one for one in line.targets if one in _others(line, call)] or line.targets
        if len(wanted) > len(line.actors) == 1 and not line.splits:
            raise line.which_target(question, wanted, rest)
        line.targets, line.everyone = wanted, False


def _others(line: DeedLine, call: Call) -> list[Character]:
    """The likely targets."""
    draft = call.draft
    met = [one for one in draft.all(Character) if not one.hidden]
    if line.verb is Verb.TREAT:
        return [one for one in met if ailments(draft, one)]
    if line.actors and draft.find(Fighter, line.actors[0].id):
        return enemies_of(draft, line.actors[0])
    up = [one for one in met if is_up(one) and one not in line.actors]
    foes = [one for one in up if not line.actors or is_foe(one) != is_foe(line.actors[0])]
    return foes or up
