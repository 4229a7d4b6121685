import subprocess
import sys

import pytest

from pbp.api import BadSetting, plain
from pbp_adapters.matrix import MatrixAdapter
from tests.e2e.program import environment

SERVER = {"PBP_MATRIX_HOMESERVER": "http://127.0.0.1:8008/"}
TOKEN = {"PBP_MATRIX_TOKEN": "syt_very_secret"}
LOGIN = {"PBP_MATRIX_USER": "pbp", "PBP_MATRIX_PASSWORD": " 'very secret' "}


def test_with_no_setting_there_is_no_matrix():
    assert MatrixAdapter.configure({"PBP_MATRIX_TOKEN": " ", "PBP_MATRIX_USER": ""}) is None


def test_a_token_loses_its_quotes_and_a_password_keeps_them():
    quoted = {"PBP_MATRIX_TOKEN": '"syt_very_secret"'}
    assert MatrixAdapter.configure(SERVER | quoted).secrets() == ("syt_very_secret",)
    assert MatrixAdapter.configure(SERVER | LOGIN).secrets() == (" 'very secret' ",)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (TOKEN, "PBP_MATRIX_HOMESERVER"),
        (TOKEN | {"PBP_MATRIX_HOMESERVER": "localhost"}, "PBP_MATRIX_HOMESERVER"),
        (TOKEN | {"PBP_MATRIX_HOMESERVER": "http://localhost:port"}, "PBP_MATRIX_HOMESERVER"),
        (TOKEN | {"PBP_MATRIX_HOMESERVER": "http://a:secret@localhost"}, "PBP_MATRIX_HOMESERVER"),
        (SERVER, "PBP_MATRIX_TOKEN"),
        (SERVER | {"PBP_MATRIX_TOKEN": "Bearer secret"}, "PBP_MATRIX_TOKEN"),
        (SERVER | {"PBP_MATRIX_USER": "pbp"}, "PBP_MATRIX_PASSWORD"),
        (SERVER | {"PBP_MATRIX_PASSWORD": "secret"}, "PBP_MATRIX_USER"),
        (SERVER | TOKEN | LOGIN, "either"),
    ],
)
def test_a_bad_setting_is_named_and_never_repeated(settings, named):
    with pytest.raises(BadSetting) as bad:
        MatrixAdapter.configure(settings)
    reason = plain(bad.value.reason, "en")
    assert named in reason
    assert "secret" not in reason


def test_without_the_extra_pbp_loads_and_says_what_to_install(tmp_path):
    hidden = "import sys; sys.modules.update(mautrix=None, aiohttp=None)"
    done = subprocess.run(
        [sys.executable, "-c", f"{hidden}; from pbp.cli.main import main; sys.exit(main())", "run"],
        env=environment(tmp_path) | SERVER | TOKEN,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert 'pip install ".[matrix]"' in line
