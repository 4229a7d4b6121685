"""`pbp odds`."""

import json
from argparse import ArgumentParser, Namespace

from pbp.chat.language import plain
from pbp.cli import plugins
from pbp.game.text import Refusal, _, listed
from pbp.game.words import fold


def main(arguments: Namespace, language: str) -> None:
    systems = plugins.rule_systems()
    named = (one for one in systems.values() if fold(arguments.system) in map(fold, one.term.names))
    system = next(named, None)
    if system is None:
        raise Refusal(
            _(
                "There is no rule system “{name}”. Installed: {known}.",
                name=arguments.system,
                known=listed(systems),
            )
        )
    parser = ArgumentParser(prog=f"pbp odds {system.term.id}")
    parser.add_argument("--json", action="store_true", help=plain(_("print JSON"), language))
    system.odds_options(parser, language)
    options = parser.parse_args(arguments.rest)
    outcomes = system.odds(options)
    if arguments.json or options.json:
        print(json.dumps({term.id: float(chance) for term, chance in outcomes}))
        return
    for term, chance in outcomes:
        print(f"{plain(term.name, language):<20}{round(float(chance * 100), 2):>6g}%")
