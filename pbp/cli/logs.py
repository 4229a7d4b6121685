"""Logging that never shows a secret."""

import logging
import sys
from collections.abc import Iterable


class Redacting(logging.Formatter):
    """Works on the finished text, so tracebacks and other libraries' lines are covered too."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def start_logging(secrets: Iterable[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for ours in ("pbp", "pbp_adapters"):
        logging.getLogger(ours).setLevel(logging.INFO)
    sys.excepthook = lambda *crash: logging.getLogger("pbp").critical("crashed", exc_info=crash)
