"""The trained model: word weights and boosted trees, read from `model.json`."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from webominer.matching.features import pair_features
from webominer.matching.lexicon import Lexicon
from webominer.matching.listing import Description
from webominer.model.forest import Forest


@dataclass(frozen=True, slots=True)
class Model:
    lexicon: Lexicon
    forest: Forest

    def probability(self, a: Description, b: Description) -> float:
        return self.forest.probability(pair_features(a, b, self.lexicon))


@cache
def shipped_model() -> Model:
    stored = json.loads(files(__package__).joinpath("model.json").read_bytes())
    return Model(Lexicon(**stored["lexicon"]), Forest(**stored["forest"]))
