"""Audits: how a run's cards compared with their items' own pages, and what follows for the prices that it stored."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, func, insert, select

from webominer.warehouse.database.batches import batches, update_rows
from webominer.warehouse.history import sightings as history
from webominer.warehouse.history.suspicion import AUDIT
from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.schema.crawls import audits
from webominer.warehouse.schema.history import fetches, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import runs

AuditedField = Literal["name", "price", "regular_price", "currency", "availability"]
PRICE_FIELDS = ("price", "currency")  # a disagreement on one of these makes the stored amount useless
_TOLD = 3
_WORDS = {"regular_price": "regular price", "availability": "stock"}


@dataclass(frozen=True, slots=True)
class Disagreement:
    """One field of the item `name`, which was read as `listed` at `list_url` and as `stated` at `item_url`."""

    name: str
    field: AuditedField
    listed: str
    stated: str
    list_url: str
    item_url: str

    @property
    def description(self) -> str:
        if self.field == "name":
            return f'{self.stated} is read as "{self.listed}" on its list'
        field = _WORDS.get(self.field, self.field)
        return f"The {field} of {self.name} is {self.listed} on its list and {self.stated} on its own page"


@dataclass(frozen=True, slots=True)
class Audit:
    """Of the `checked` items, `agreed` are alike on their card and their own page.

    `mended` names the fields that are now read from another part of the cards, and `held` counts doubted prices.
    """

    checked: int = 0
    agreed: int = 0
    held: int = 0
    mended: tuple[str, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()

    @property
    def doubts_prices(self) -> bool:
        return any(one.field in PRICE_FIELDS for one in self.disagreements)

    @property
    def findings(self) -> list[str]:
        """The first disagreements as sentences with both addresses, and what was done about them."""
        told = [f"{one.description}: compare {one.list_url} with {one.item_url}" for one in self.disagreements[:_TOLD]]
        held = [
            "The new prices that this puts in doubt are held; point out the right one in the dashboard's inspector."
        ]
        return told + held * bool(self.held)

    @property
    def summary(self) -> str:
        if not self.checked:
            return "not checked"
        agree = "checked price agrees" if self.checked == 1 else "checked prices agree"
        mended = " and ".join(_WORDS.get(field, field) for field in self.mended)
        return f"{self.agreed} of {self.checked} {agree}" + (f", after mending the {mended}" if mended else "")


@dataclass(frozen=True, slots=True)
class TemplateAudit:
    """The audit of one list template, with the `shapes` of card that have passed so far."""

    run_id: int
    audit: Audit
    shapes: frozenset[str]


def store_audit(connection: Connection, run: Run, template: str, audit: Audit, shapes: Iterable[str]) -> None:
    connection.execute(insert(audits).values(run_id=run.id, template=template, shapes=sorted(shapes), **asdict(audit)))


def _combined(rows: Sequence[Row[*tuple[Any, ...]]]) -> Audit:
    return Audit(
        sum(row.checked for row in rows),
        sum(row.agreed for row in rows),
        sum(row.held for row in rows),
        tuple(dict.fromkeys(field for row in rows for field in row.mended)),
        tuple(Disagreement(**one) for row in rows for one in row.disagreements),
    )


def audit_of_run(connection: Connection, run_id: int) -> Audit:
    return _combined(connection.execute(select(audits).where(audits.c.run_id == run_id)).all())


def last_audits(connection: Connection) -> dict[int, Audit]:
    """The latest audit of each shop that has had one, by the shop's id."""
    latest = select(func.max(runs.c.id)).join(audits).where(audits.c.checked > 0, runs.c.status != "undone")
    query = select(runs.c.shop_id, audits).join(audits).where(runs.c.id.in_(latest.group_by(runs.c.shop_id)))
    rows = connection.execute(query.order_by(runs.c.shop_id, audits.c.template))
    return {shop_id: _combined(list(own)) for shop_id, own in groupby(rows, key=lambda row: row.shop_id)}


def shops_failing_audit(connection: Connection) -> set[int]:
    """The ids of the shops whose latest audit found a price that its item's own page contradicts."""
    return {shop_id for shop_id, audit in last_audits(connection).items() if audit.doubts_prices}


def template_audits(connection: Connection, shop_id: int) -> dict[str, TemplateAudit]:
    """The latest audit of each of the shop's templates, by its key."""
    latest = select(audits.c.template, func.max(runs.c.id).label("run_id")).join(runs)
    last = latest.where(runs.c.shop_id == shop_id, runs.c.status != "undone").group_by(audits.c.template).subquery()
    query = select(audits).join(last, (last.c.template == audits.c.template) & (last.c.run_id == audits.c.run_id))
    rows = connection.execute(query)
    return {row.template: TemplateAudit(row.run_id, _combined([row]), frozenset(row.shapes)) for row in rows}


def changed_links(connection: Connection, run: Run) -> set[str]:
    """The links of known offers whose price or stock this run has changed or held."""
    changed = (offers.c.price_since >= run.started_at) | offers.c.held
    known = (offers.c.shop_id == run.shop.id, offers.c.first_seen < run.started_at, offers.c.url.is_not(None))
    return set(connection.scalars(select(offers.c.url).where(*known, changed)))


class ListedPrice(NamedTuple):
    """A price that a run has stored from a list."""

    sighting_id: int
    offer_id: int
    url: str | None
    confidence: float | None
    held: str | None


def listed_prices(connection: Connection, run: Run, digests: Collection[str]) -> list[ListedPrice]:
    """The prices that the run stored from the pages with these digests."""
    query = select(sightings.c.id, offers.c.id, offers.c.url, sightings.c.confidence, sightings.c.held)
    query = query.join_from(fetches, sightings).join(offers).where(fetches.c.run_id == run.id, sightings.c.price > 0)
    found = (connection.execute(query.where(fetches.c.digest.in_(some))) for some in batches(digests))
    return [ListedPrice._make(row) for rows in found for row in rows.all()]


def hold_prices(connection: Connection, prices: Sequence[ListedPrice]) -> None:
    update_rows(connection, sightings, [{"id": one.sighting_id, "doubt": AUDIT} for one in prices])
    history.rebuild(connection, {one.offer_id for one in prices})


def set_confidences(connection: Connection, confidences: Mapping[ListedPrice, float]) -> None:
    """Give the prices and their offers these confidences, which releases any that were held only for a low one."""
    update_rows(connection, offers, [{"id": one.offer_id, "confidence": new} for one, new in confidences.items()])
    update_rows(connection, sightings, [{"id": one.sighting_id, "confidence": new} for one, new in confidences.items()])
    history.rebuild(connection, {one.offer_id for one in confidences if one.held})
