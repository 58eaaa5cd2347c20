"""Looking up the stored offers that some cards may be about."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from sqlalchemy import BindParameter, Connection, RowMapping, Select, bindparam, select

from webominer.model import Product
from webominer.model.fields import OFFER_FIELDS
from webominer.warehouse.database.batches import batches
from webominer.warehouse.history.sightings import sightings_of_visit
from webominer.warehouse.history.suspicion import ONE_VISIT
from webominer.warehouse.offers.identity import Candidate
from webominer.warehouse.offers.variants import lowest_price
from webominer.warehouse.schema.offers import offer_keys, offers

_VALUES: BindParameter[object] = bindparam("values", expanding=True)


def _queries(ids: Select[int]) -> tuple[Select[*tuple[object, ...]], ...]:
    return select(offers).where(offers.c.id.in_(ids)), select(offer_keys).where(offer_keys.c.offer_id.in_(ids))


# Built once, since building a statement takes longer than running it, and these run for every page.
_BY_KEY = _queries(select(offer_keys.c.offer_id).where(offer_keys.c.key.in_(_VALUES)))
_BY_ITEM = _queries(select(offers.c.id).where(offers.c.item_key.in_(_VALUES)).correlate(None))
_BY_ID = _queries(select(offers.c.id).where(offers.c.id.in_(_VALUES)).correlate(None))


def as_product(row: RowMapping) -> Product:
    return Product(**{name: row[name] for name in OFFER_FIELDS})


def as_item(row: RowMapping) -> Product:
    """The offer as its card or page shows it: a variant under its item's name and address."""
    product = as_product(row)
    return replace(product, name=row["item_name"], url=row["item_url"]) if row["item_key"] else product


class Candidates:
    """The offers that some keys or ids lead to, with all their keys and the other variants of their items."""

    def __init__(self, connection: Connection, clues: Iterable[str], ids: Iterable[int] = ()) -> None:
        self._connection = connection
        self.rows: dict[int, RowMapping] = {}
        self.keys: defaultdict[int, set[str]] = defaultdict(set)
        self._load(_BY_KEY, set(clues))
        self._load(_BY_ID, set(ids) - self.rows.keys())
        self._load(_BY_ITEM, {row["item_key"] for row in self.rows.values()} - {None})
        self.products = {id: as_product(row) for id, row in sorted(self.rows.items())}
        self._variants: defaultdict[str, dict[int, Product]] = defaultdict(dict)
        for id, product in self.products.items():
            if key := self.rows[id]["item_key"]:
                self._variants[key][id] = product

    def _load(self, queries: tuple[Select[*tuple[object, ...]], ...], values: Iterable[object]) -> None:
        for some in batches(values):
            if found := self._connection.execute(queries[0], {"values": some}).mappings().all():
                self.rows |= {row["id"]: row for row in found}
                for row in self._connection.execute(queries[1], {"values": some}).all():
                    self.keys[row.offer_id].add(row.key)

    def variants_of(self, offer_id: int) -> dict[int, Product]:
        """All the variants of this variant's item, gone ones too."""
        return self._variants[self.rows[offer_id]["item_key"]]

    def simple(self, run_id: int | None, at: datetime, *, detail: bool) -> list[Candidate]:
        """The offers that are no variants."""
        rows = {id: row for id, row in self.rows.items() if not row["item_key"]}
        from_list = {id for id, row in rows.items() if row["detailed_at"] != row["described_at"]}
        # Only a page of the same kind counts as having just shown it: lists and items' pages word names differently.
        recent = (
            id for id, row in rows.items() if abs(at - row["described_at"]) < ONE_VISIT and (detail or id in from_list)
        )
        seen = {each.offer_id for each in sightings_of_visit(self._connection, recent, run_id, at)} if run_id else set()
        return [
            Candidate(
                id,
                self.products[id],
                frozenset(self.keys[id]),
                just_seen=id in seen and (id in from_list) != detail,
                just_listed=id in seen and id in from_list,
                from_list=id in from_list,
            )
            for id in rows
        ]

    def items(self) -> list[Candidate]:
        """Each item with variants, under the id of its most lately described one and with the keys of all."""
        found = []
        for variants in self._variants.values():
            id = max(variants, key=lambda id: self.rows[id]["described_at"])
            price = lowest_price([each for id, each in variants.items() if not self.rows[id]["gone_at"]])
            product = replace(as_item(self.rows[id]), price=price, sku=None, gtin=None)
            keys = frozenset(key for id in variants for key in self.keys[id])
            found.append(Candidate(id, product, keys, with_variants=True))
        return found
