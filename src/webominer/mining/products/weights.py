"""The weights of the evidence by which a card is read. `training/products.py` fits them."""

import json
from importlib.resources import files

FITTED: dict[str, dict[str, float]] = json.loads(files(__package__).joinpath("weights.json").read_bytes())
