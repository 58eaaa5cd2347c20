"""The visits of an unfinished crawl, and the work that its stored offers still call for."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.schema.crawls import frontier
from webominer.warehouse.schema.offers import listings, lists, offers

_ADD_VISIT = insert(frontier)


def add_visit(connection: Connection, run: Run, position: int, plan: str, visit: dict[str, Any]) -> None:
    connection.execute(_ADD_VISIT, {"run_id": run.id, "position": position, "plan": plan, "visit": visit})


def stored_visits(connection: Connection, run: Run, plan: str) -> list[dict[str, Any]] | None:
    """In their order; None when the run was begun with another plan."""
    rows = connection.execute(select(frontier).where(frontier.c.run_id == run.id).order_by(frontier.c.position)).all()
    return None if any(row.plan != plan for row in rows) else [row.visit for row in rows]


def forget_visits(connection: Connection, run: Run) -> None:
    connection.execute(delete(frontier).where(frontier.c.run_id == run.id))


def seen_in(run: Run) -> ColumnElement[bool]:
    return (offers.c.shop_id == run.shop.id) & (offers.c.last_seen >= run.started_at) & offers.c.gone_at.is_(None)


def lists_with_missing_offers(connection: Connection, run: Run) -> list[str]:
    """The lists that would have to be read to tell whether the offers that this run has not seen are gone."""
    missing = (offers.c.shop_id == run.shop.id, offers.c.last_seen < run.started_at, offers.c.gone_at.is_(None))
    holding = select(listings.c.list_id).join(offers).where(*missing)
    return list(connection.scalars(select(lists.c.url).where(lists.c.id.in_(holding)).order_by(lists.c.id)))


def pages_to_detail(connection: Connection, run: Run) -> list[str]:
    """The links of this run's offers whose own page has not been read since they appeared or changed."""
    stale = offers.c.detailed_at.is_(None) | (offers.c.detailed_at < offers.c.price_since)
    query = select(offers.c.url).where(seen_in(run), stale, offers.c.url.is_not(None)).order_by(offers.c.id)
    return list(connection.scalars(query))
