from pbp.api import plain
from pbp.cli import plugins
from tests.telegram.bot_api import TOKEN


def test_an_adapter_that_cannot_be_imported_is_named_and_stops_no_other(tmp_path, monkeypatch):
    package = tmp_path / "pigeon-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: pigeon\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[pbp.adapters]\npigeon = no_such_loft:Adapter\n")
    monkeypatch.syspath_prepend(tmp_path)
    [usable], [bad] = plugins.adapters({"PBP_TELEGRAM_TOKEN": TOKEN, "PBP_WEB": "off"})
    assert usable.name == "telegram"
    assert plain(bad.reason, "en") == (
        "The pigeon adapter could not be loaded (No module named 'no_such_loft'). "
        "Reinstall or remove it."
    )
