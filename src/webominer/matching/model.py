"""The trained model: word weights and boosted trees, read from `model.json`."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from webominer.matching.features import pair_features
from webominer.matching.lexicon import Lexicon
from webominer.matching.listing import Description

FORMAT = 1
# A leaf's value, or [feature, threshold, tree for values up to the threshold, tree for those above].
Tree = Any


@dataclass(frozen=True, slots=True)
class Model:
    lexicon: Lexicon
    trees: list[Tree]
    bias: float

    def probability(self, a: Description, b: Description) -> float:
        values = pair_features(a, b, self.lexicon)
        score = self.bias
        for node in self.trees:
            while type(node) is list:
                node = node[2] if values[node[0]] <= node[1] else node[3]
            score += node
        return 1 / (1 + math.exp(-score))


@cache
def shipped_model() -> Model:
    stored = json.loads(files(__package__).joinpath("model.json").read_bytes())
    return Model(Lexicon(**stored["lexicon"]), stored["trees"], stored["bias"])
