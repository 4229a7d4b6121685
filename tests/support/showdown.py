"""A tiny rule system, written against `pbp.api` alone as a third party's would be.

In a showdown both sides choose a stance at once. Whoever alone is bold then makes a check, and
on a hit takes a card.
"""

from fractions import Fraction

from pbp import api
from pbp.api import Ask, Button, Card, Choose, Done, Post, Term, Wait

_ = api.Domain("showdown")
views = api.Views()


class Nerve(api.Record, frozen=True, tag="showdown.nerve/1"):
    level: int


class Stance(api.Question, frozen=True, tag="showdown.stance/1"):
    character: int
    bold: bool = False

    def answer(self, draft, choice):
        if choice not in ("bold", "wary"):
            raise api.Refusal(api.NO_SUCH_CHOICE)
        return Done(Stance(self.character, choice == "bold"))

    def foregone(self, draft):
        timid = draft.get(api.Character, self.character).sheet.level == 0
        return Done(self) if timid else None


class Settled(api.Fact, frozen=True, tag="showdown.settled/1"):
    winner: str | None = None
    prize: str = ""


class Facing(api.Flow, frozen=True, tag="showdown.facing/1"):
    sides: tuple[int, ...]

    def step(self, draft, results):
        return Wait(Drawing(), {str(side): Ask(Stance(side), side) for side in self.sides})


class Drawing(api.Flow, frozen=True, tag="showdown.drawing/1"):
    def step(self, draft, results):
        bold = [stance.character for stance in results.values() if stance and stance.bold]
        if len(bold) != 1:
            draft.tell(Settled())
            return Done()
        check = api.Check(api.check_number(draft), bold[0], "nerve", "fair")
        return Wait(Settling(), {"shot": api.Checking(check)})


class Settling(api.Flow, frozen=True, tag="showdown.settling/1"):
    def step(self, draft, results):
        shot = results["shot"]
        hit = shot is not None and shot.roll.outcome == "hit"
        draft.tell(Settled(shot.name, draft.pick(["AS", "10H", "RJ"])) if hit else Settled())
        return Done()


@views.card(Stance)
def stance(question, scene):
    buttons = [[Button("Bold", Choose("bold")), Button("Wary", Choose("wary"))]]
    return Card(
        _("Your stance, {name}?", name=scene.character(question.character).name), None, buttons
    )


@views.fact(Settled)
def settled(fact, scene):
    yield Post(f"{fact.winner} takes {fact.prize}." if fact.winner else "Nobody wins.")


@api.command(_.words("command", "showdown"), _("Face off"), api.Access.DIRECTOR, api.CHARACTERS)
def showdown(call):
    api.start_flow(call.draft, Facing(tuple(character.id for character in call[api.CHARACTERS])))


class Showdown(api.RuleSystem):
    term = Term("showdown", "Showdown")
    commands = (showdown,)
    views = (views,)

    def skills(self, state):
        return [Term("nerve", "Nerve")]

    def difficulties(self, state):
        return [Term("fair", "Fair")]

    def usual_difficulty(self, state):
        return "fair"

    def sheet(self, state, levels, old, npc):
        return Nerve(int(levels.get("nerve", 0)))

    def chances(self, state, attempt):
        return [Fraction(attempt.character.sheet.level + attempt.modifier(), 6)]

    def roll(self, draft, attempt):
        die = draft.roll(6, hidden=attempt.check.secret)
        hit = die <= attempt.character.sheet.level + attempt.modifier()
        return api.Roll("hit" if hit else "miss", (die,), (int(hit),))

    def succeeded(self, roll):
        return roll.outcome == "hit"

    def word_sheet(self, scene, character):
        return f"Nerve {character.sheet.level}"

    def word_chances(self, chances):
        return chances[0]

    def word_outcome(self, roll):
        return roll.outcome
