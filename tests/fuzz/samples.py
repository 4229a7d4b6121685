"""Good input of each kind, for the properties and the fuzzer to spoil."""

import io
import json
import zipfile

from pbp.chat import registry
from pbp.chat.language import languages, plain
from tests.rules.deadlands.test_foundry import chorss, rhombus

DURATIONS = ["3d", "2 semanas", "1 day and 12h", "1,5h", "una semana, 2s", "100y"]
BUTTONS = ["p:1:1:0.a1:roll", "p:1:4:0.f:on:1", "c:1:sheet:#c1", "c:0:help:", "m:1:0"]
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_OURS = {"format": "pbp-sheets", "version": 1}
SHEETS = {
    "four-suits": [
        "name,spades,hearts,gear,npc,player\nKid,3,1,revolver,no,ana\nBandit,2,0,knife,yes,\n",
        'Nombre;Picas;Equipo\r\n"Peña; Jr.";3,0;rifle|cuchillo\r\n',
        json.dumps(
            _OURS
            | {
                "system": "four-suits",
                "characters": [{"name": "Kid", "levels": {"violence": 3}, "gear": ["knife"]}],
            }
        ),
    ],
    "deadlands": [
        "name\tdeftness\tshootin pistol\ttrade (cooper)\twind\tgear\nKid\t3d8\t3\t1\t5\tbowie\n",
        json.dumps(chorss(items=["Winchester"])),
        json.dumps([rhombus("system")]),
    ],
}


def commands(system):
    """Each command in each language, with its example."""
    return [
        f"{plain(one.names, language)} {plain(one.example or '', language)}".replace(
            "Bandit", "Thug"
        ).strip()
        for one in registry.commands([system])
        for language in languages()
    ]


def settings(game):
    """Each line of the setting, as a file that changes only that."""
    section, files = "", []
    for line in game.system.setting_file(game.draft()).splitlines():
        if line.startswith("["):
            section = line
        elif "=" in line and not line.startswith("#"):
            files.append(f"{section}\n{line}\n")
    return files


def zipped(content, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("game.json"), content, method)
    return file.getvalue()
