"""The fitted weights for item pages. `training/item_pages.py` writes them."""

import json
from importlib.resources import files

FILE = files(__package__) / "weights.json"
_STORED: dict[str, dict[str, float]] = json.loads(FILE.read_bytes())

KIND, PRICE, CONFIDENCE = _STORED["kind"], _STORED["price"], _STORED["confidence"]
