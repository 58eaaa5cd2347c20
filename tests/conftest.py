from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [f"tests.support.{path.stem}" for path in sorted(Path(__file__).with_name("support").glob("*.py"))]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Bytes make unreadable test names, and compressed ones hold the time, so that two workers would disagree."""
    return argname if isinstance(val, bytes) else None
