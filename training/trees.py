"""LightGBM's trees in the form that `webominer.model.forest.Forest` reads."""

from collections.abc import Sequence
from typing import Any

import lightgbm


def stored_forest(
    booster: lightgbm.Booster, features: Sequence[str | int], bias: float = 0.0, byte_leaves: bool = False
) -> dict[str, Any]:
    """The arguments of `Forest`. With `byte_leaves`, leaves are rounded to the 256 steps that `probabilities` needs."""
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    leaves = list(map(_leaves, roots))
    step = max(max(values) - min(values) for values in leaves) / 255 if byte_leaves else 1.0
    floors = [min(values) if byte_leaves else 0.0 for values in leaves]

    def stored(node: dict[str, Any], floor: float) -> Any:
        if "leaf_value" in node:
            return round((node["leaf_value"] - floor) / step, None if byte_leaves else 4)
        branches = stored(node["left_child"], floor), stored(node["right_child"], floor)
        return [features[node["split_feature"]], float(f"{node['threshold']:.5g}"), *branches]

    return {"trees": list(map(stored, roots, floors)), "bias": bias + sum(floors), "step": step}


def _leaves(node: dict[str, Any]) -> list[float]:
    return [node["leaf_value"]] if "leaf_value" in node else _leaves(node["left_child"]) + _leaves(node["right_child"])
