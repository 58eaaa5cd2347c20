"""The last reading of each of a shop's list pages."""

import zlib
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, select

from webominer.values.links import digest
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.schema.crawls import readings
from webominer.warehouse.schema.history import fetches

_KEPT_UNREAD = timedelta(days=60)
_CONTENT = Prepared(
    select(readings.c.content).where(readings.c.shop_id == bindparam("shop"), readings.c.url_key == bindparam("key"))
)


class ReadingKey(NamedTuple):
    """The key of the template that read a page, and a digest of all that the reading depends on."""

    template: str
    inputs: str


def reading_keys(connection: Connection, shop_id: int) -> dict[str, ReadingKey]:
    """By the digest of the address."""
    query = select(*readings.c["url_key", "template", "inputs"]).where(readings.c.shop_id == shop_id)
    return {url_key: ReadingKey(*key) for url_key, *key in connection.execute(query)}


def stored_reading(connection: Connection, shop_id: int, url: str) -> bytes:
    return zlib.decompress(_CONTENT.scalar(connection, shop=shop_id, key=digest(url)))


def store_reading(connection: Connection, shop_id: int, url: str, key: ReadingKey, content: str) -> None:
    row = {"shop_id": shop_id, "url_key": digest(url), "content": zlib.compress(content.encode(), zlib.Z_BEST_SPEED)}
    insert_rows(connection, readings, [row | key._asdict()], on_conflict="update")


def forget_old_readings(connection: Connection, run: Run) -> None:
    """Delete those of the addresses that crawls no longer come to."""
    of_page = (fetches.c.shop_id == run.shop.id, fetches.c.url_key == readings.c.url_key)
    read_lately = exists().where(*of_page, fetches.c.fetched_at > run.started_at - _KEPT_UNREAD)
    connection.execute(delete(readings).where(readings.c.shop_id == run.shop.id, ~read_lately))
