import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webominer.matching.model import shipped_model
from webominer.model.forest import Forest

VALUES = st.sampled_from([-1, 0, 0.5, 1, 7])
TREES = st.recursive(
    st.floats(-1, 1), lambda side: st.tuples(st.integers(0, 2), VALUES, side, side).map(list), max_leaves=30
)


def walked(forest, row):
    total = 0
    for node in forest.trees:
        while isinstance(node, list):
            node = node[2] if row[node[0]] <= node[1] else node[3]
        total += node
    return 1 / (1 + math.exp(-forest.bias - forest.step * total))


@given(st.lists(TREES, min_size=1, max_size=4), st.lists(VALUES, min_size=3, max_size=3))
def test_a_forest_answers_as_a_walk_down_its_trees_does(trees, row):
    forest = Forest(trees, bias=-1)
    assert forest.probability(row) == pytest.approx(walked(forest, row))


@pytest.mark.parametrize("values", [[-1], [0], [1, 0.3, 80], [100], [2, 0, -1, 0.9, 12]])
def test_the_matching_forest_does_too(values):
    forest, row = shipped_model().forest, values * 200
    assert forest.probability(row) == pytest.approx(walked(forest, row))
