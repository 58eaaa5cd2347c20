"""The made-up shops of the demo."""

import pytest

from webominer.demo import running_shops


@pytest.fixture
def shops():
    """The card grid, the old table and the German shop, served on loopback and free to be changed."""
    with running_shops() as served:
        yield served
