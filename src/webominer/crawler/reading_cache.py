"""The readings of list pages, kept from crawl to crawl so that the same bytes are not mined again for nothing.

One is used only if all that it depends on is the same: the bytes, their address, the shop's settings, its wrappers and
the miner's code. Otherwise the page is mined, so no old misreading outlasts its cure.
"""

import json
from collections.abc import Sequence
from dataclasses import astuple
from decimal import Decimal
from operator import attrgetter
from typing import Any

from webominer.fetching.messages import Response
from webominer.loading.miner_version import MINER_VERSION
from webominer.loading.readings import Reading
from webominer.loading.records.rows import PageRecords
from webominer.loading.site_reader import Mined, SiteReader
from webominer.mining.deferred import TUPLE_FIELDS
from webominer.model import Page, Product
from webominer.model.fields import OFFER_FIELDS
from webominer.model.records import Origin
from webominer.values.links import digest
from webominer.warehouse import Connection
from webominer.warehouse.runs import readings
from webominer.warehouse.runs.readings import ReadingKey

_PRODUCTS = ("products", "related_products")
_NOT_OF_LISTS = ("variants", "reviews", "record_sets", *TUPLE_FIELDS)
_PLAIN = tuple(name for name in Page.__dataclass_fields__ if name not in (*_PRODUCTS, *_NOT_OF_LISTS))
_product_values = attrgetter(*Product.__dataclass_fields__)
_AMOUNTS = [at for at, name in enumerate(Product.__dataclass_fields__) if OFFER_FIELDS[name].type == "money"]


class ReadingCache:
    """One shop's. Only `recall` and `keep` use the database."""

    def __init__(self, connection: Connection, shop_id: int, reader: SiteReader) -> None:
        self._shop_id, self._reader = shop_id, reader
        self._keys = readings.reading_keys(connection, shop_id)

    def has(self, response: Response, body_digest: str) -> bool:
        """Whether mining this response would give the reading that is kept."""
        kept = self._keys.get(digest(response.url))
        if not kept or kept.template not in self._reader.has_tuples:  # a run's first pages give its menus and forms
            return False
        return kept == self._key(kept.template, response, body_digest)

    def recall(self, connection: Connection, response: Response) -> Reading:
        """The reading that the cache `has`, after which the reader is as if it had mined the page."""
        stored = json.loads(readings.stored_reading(connection, self._shop_id, response.url))
        plain: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in stored["page"].items()
        }
        plain.update((name, tuple(map(_product, stored[name]))) for name in _PRODUCTS)
        page = Page(**plain)
        template = self._keys[digest(response.url)].template
        records = PageRecords(template, (), Origin(*stored["origin"]), is_table=False, repaired=False)
        mined = self._reader.adopt(self._reader.with_template(Mined(page, records, is_routine=True)))
        return Reading.restored(response, mined, stored["facts"])

    def key_of(self, reading: Reading, body_digest: str) -> ReadingKey | None:
        """What to keep a reading under that has just been made. None if it is not to be kept, or is already."""
        records = reading.mined.records
        key = records and reading.mined.is_routine and self._key(records.template, reading.response, body_digest)
        return key if key and key != self._keys.get(digest(reading.response.url)) else None

    def keep(self, connection: Connection, key: ReadingKey, reading: Reading) -> None:
        page, records = reading.mined.page, reading.mined.records
        assert records
        stored = {name: list(map(_product_values, getattr(page, name))) for name in _PRODUCTS} | {
            "page": {name: getattr(page, name) for name in _PLAIN},
            "origin": astuple(records.origin),
            "facts": reading.facts(),
        }
        content = json.dumps(stored, default=str, separators=(",", ":"), check_circular=False)
        readings.store_reading(connection, self._shop_id, reading.response.url, key, content)
        self._keys[digest(reading.response.url)] = key

    def _key(self, template: str, response: Response, body_digest: str) -> ReadingKey | None:
        if not (state := self._reader.routine_key(template, response.url)):
            return None
        return ReadingKey(template, digest(f"{MINER_VERSION} {state} {response.content_type} {body_digest}"))


def _product(values: Sequence[Any]) -> Product:
    values = list(values)
    for at in _AMOUNTS:
        values[at] = values[at] and Decimal(values[at])
    return Product(*values)
