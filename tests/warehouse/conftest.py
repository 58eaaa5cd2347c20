import pytest

from webominer.warehouse import Warehouse


@pytest.fixture
def store(sqlite_db):
    """A warehouse on SQLite alone, for rules that have no SQL of their own."""
    with Warehouse.open(sqlite_db) as opened:
        yield opened
