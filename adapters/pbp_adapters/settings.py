"""Reading a platform's settings as operators really write them."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit


def value_of(settings: Mapping[str, str], name: str) -> str:
    # Docker's --env-file and Windows' `set` keep the quotes that a shell would remove.
    return settings.get(name, "").strip().strip("\"'“”‘’").strip()


def is_server_root(url: str) -> bool:
    if not url.isprintable() or re.search(r"[\s?#{}@]", url):
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
