"""A digest of the code that reads pages. It is taken on import, as an upgrade may replace the files later."""

import sys
from importlib.metadata import version
from pathlib import Path

from webominer.values.links import digest

_PACKAGES = ("model", "vocabulary", "values", "document", "mining", "wrappers", "loading")
_DISTRIBUTIONS = ("webominer", "turbohtml", "w3lib", "babel", "publicsuffixlist", "rapidfuzz")


def _code_digest() -> str:
    root = Path(__file__).parents[1]
    files = sorted(path for name in _PACKAGES for kind in ("*.py", "*.json") for path in (root / name).rglob(kind))
    versions = " ".join((sys.version, *map(version, _DISTRIBUTIONS)))
    return digest(b"".join((versions.encode(), *map(Path.read_bytes, files))))


MINER_VERSION = _code_digest()
