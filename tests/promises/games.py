"""Two games that a release stores half played, and how every later one must finish them."""

from dataclasses import dataclass

from pbp.api import Check, CheckRolled


@dataclass(frozen=True)
class Stored:
    language: str
    script: str
    """No die is fixed, since `pbp verify` would say so."""
    buttons: tuple[str, ...]
    """Some that are left on Marta's screen, of which the first goes on with the game."""


GAMES = {
    "mid-check": Stored(
        "en",
        """
        marta> /newgame Tombstone
        ana> /character Calamity Jane spades 3 hearts 2 clubs 2 diamonds 1
        bob> /character Doc Holliday spades 2 hearts 1 clubs 1 diamonds 4
        marta> :file {house}
        marta> /item Jane; whip
        marta> /npc Bandit x2 spades 2; revolver
        marta> /scene The bridge; -1 Darkness
        ana> Jane rests the barrel on the fence.
        cy> /character Wyatt spades 2
        marta (private)> /whisper Wyatt The bridge is mined.
        marta> /check Jane, Doc climb
        ana> [Roll]
        bob> [Roll]
        marta> /undo
        bob> [Roll]
        marta> /language es
        marta> /opposed Jane lie vs Doc notice
        ana> [Tirar]
        bob> [Tirar]
        marta> /language en
        bob> /roll 2d6 + 1 luck
        marta> /wound Doc 1 lethal
        marta> /turn
        marta> /check Jane spades hard Shoot the rope; +1 Steady rest; +1 Lucky hat
        ana> [Steady rest]
        ana> [Send]
        :wait 3h
        """,
        ("Approve", "Everyone, in rotation", "Trust all options"),
    ),
    "mid-duel": Stored(
        "es",
        """
        marta> /nuevapartida deadlands Río Seco
        ana> /arquetipo pistolera La Güera
        marta> /pnj El Tuerto rapidez 3d8 desenfunde rápido 3 intimidar 3 porte 2d8
        marta> /chequeo Güera agallas
        ana> [Tirar]
        marta> /capitulo
        marta> Al dar las doce, dice El Tuerto. La plaza se vacía.
        marta> /duelo La Güera, El Tuerto con señal
        ana> [Enviar]
        :wait 3h
        """,
        ("Enviar",),
    ),
}
HOUSE = """
[weapons.whip]
name = { en = "Whip", es = "Látigo" }
damage = 1
kind = "blunt"
reach = "close"
"""


def assert_finished(name, table, rolled_before):
    rolled = table.facts(CheckRolled)[rolled_before:]
    if name == "mid-check":
        assert [one.name for one in rolled[0].options] == ["Darkness", "Steady rest"]
        assert not table.state.all(Check)
        assert "Whip" in table.play("ana> /sheet")["table"]
    else:
        assert {"La Güera", "El Tuerto"} <= {one.name for one in rolled}
        table.play("marta> /duelo fin")
        assert not table.state.rules.in_fight(table.state)
    table.assert_log_is_the_truth()
