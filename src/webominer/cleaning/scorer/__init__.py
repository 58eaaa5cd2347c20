"""The trained scorer: how likely each passage is to be main content. `training/content.py` makes its weights."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from webominer.cleaning.scorer.evidence import evidence
from webominer.cleaning.scorer.lexicon import Lexicon
from webominer.cleaning.scorer.outline import Outline
from webominer.model.forest import Forest

WEIGHTS = files(__package__) / "weights.json"


class Scorer:
    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._lexicon, self._forest = Lexicon(weights["lexicon"]), Forest(**weights["forest"])

    def chances(self, outline: Outline) -> list[float]:
        columns = evidence(outline) | self._lexicon.columns(outline)
        return self._forest.probabilities(columns, len(outline.passages))


@cache
def trained_scorer() -> Scorer:
    return Scorer(json.loads(WEIGHTS.read_bytes()))
