"""A site's templates, and the versions of each one's wrapper."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, true, update

from webominer.model.times import now
from webominer.warehouse.database.prepared import Prepared
from webominer.warehouse.schema.records import templates, wrappers
from webominer.warehouse.schema.shops import runs, shops


@dataclass(frozen=True, slots=True)
class StoredTemplate:
    """A site's template. `body` is its latest wrapper; `edited` is whether a user made any version."""

    id: int
    shop_id: int
    number: int
    key: str
    version: int
    pinned: bool
    table_name: str | None
    addresses: tuple[str, ...]
    identity: tuple[str, ...]
    site: str
    body: str
    edited: bool


@dataclass(frozen=True, slots=True)
class Version:
    version: int
    reason: str
    by_user: bool
    created_at: datetime
    body: str


_ANY_VERSION = wrappers.alias()
_EDITED = select(_ANY_VERSION).where(_ANY_VERSION.c.template_id == templates.c.id, _ANY_VERSION.c.by_user).exists()
_TEMPLATES = (
    select(templates, shops.c.name.label("site"), wrappers.c.body, _EDITED.label("edited"))
    .join(shops, shops.c.id == templates.c.shop_id)
    .join(wrappers, (wrappers.c.template_id == templates.c.id) & (wrappers.c.version == templates.c.version))
    .order_by(templates.c.id)
)
_BY_KEY = Prepared(_TEMPLATES.where(templates.c.shop_id == bindparam("shop"), templates.c.key == bindparam("key")))


def _stored(rows: Iterable[Any]) -> list[StoredTemplate]:
    found = []
    for row in rows:
        lists = {name: tuple(json.loads(getattr(row, name))) for name in ("addresses", "identity")}
        found.append(StoredTemplate(**{**row._asdict(), **lists}))
    return found


def site_templates(connection: Connection, shop_id: int | None = None) -> list[StoredTemplate]:
    """A site's templates; by default those of every site."""
    return _stored(connection.execute(_TEMPLATES.where(true() if shop_id is None else templates.c.shop_id == shop_id)))


def templates_as_last_run(connection: Connection, shop_id: int) -> list[StoredTemplate] | None:
    """A site's templates as they were when its last whole run ended. None if it has had no run, or none has changed."""
    ended = select(runs.c.ended_at).where(runs.c.shop_id == shop_id, runs.c.offers > 0, runs.c.status != "undone")
    latest = ended.order_by((runs.c.status == "finished").desc(), runs.c.ended_at.desc()).limit(1).scalar_subquery()
    later = select(wrappers.c.version).join(templates).where(templates.c.shop_id == shop_id)
    if connection.scalar(later.where(wrappers.c.created_at > latest).limit(1)) is None:
        return None
    at, found = connection.scalar(select(latest)), []
    for template in site_templates(connection, shop_id):
        if known := [version for version in versions(connection, template.id) if version.created_at <= at]:
            edited = any(version.by_user for version in known)
            found.append(replace(template, version=known[-1].version, body=known[-1].body, edited=edited, pinned=False))
    return found


def table_templates(connection: Connection, table_name: str) -> list[StoredTemplate]:
    return _stored(connection.execute(_TEMPLATES.where(templates.c.table_name == table_name)))


def template_by_key(connection: Connection, shop_id: int, key: str) -> StoredTemplate | None:
    return next(iter(_stored(_BY_KEY.run(connection, shop=shop_id, key=key))), None)


def table_names(connection: Connection) -> set[str]:
    return set(connection.scalars(select(templates.c.table_name).where(templates.c.table_name.is_not(None))))


def add_template(connection: Connection, shop_id: int, key: str, identity: Sequence[str]) -> int:
    """Add a template and return its id. It has no wrapper until `add_version`."""
    last = connection.scalar(select(func.max(templates.c.number)).where(templates.c.shop_id == shop_id)) or 0
    row = {"shop_id": shop_id, "number": last + 1, "key": key, "identity": json.dumps(list(identity))}
    adding = insert(templates).values(version=0, pinned=False, addresses="[]", **row)
    return int(connection.execute(adding.returning(templates.c.id)).scalar_one())


def add_version(connection: Connection, template_id: int, body: str, reason: str, *, by_user: bool = False) -> int:
    raising = update(templates).where(templates.c.id == template_id).values(version=templates.c.version + 1)
    version = int(connection.execute(raising.returning(templates.c.version)).scalar_one())
    row = {"template_id": template_id, "version": version, "reason": reason, "by_user": by_user, "body": body}
    connection.execute(insert(wrappers).values(created_at=now(), **row))
    return version


def change_template(connection: Connection, template_id: int, **values: Any) -> None:
    """Set `pinned`, `table_name` or `addresses`."""
    if "addresses" in values:
        values["addresses"] = json.dumps(list(values["addresses"]))
    connection.execute(update(templates).where(templates.c.id == template_id).values(values))


def remove_template(connection: Connection, template_id: int) -> None:
    """Delete a template with its wrappers and its records."""
    connection.execute(delete(templates).where(templates.c.id == template_id))


def versions(connection: Connection, template_id: int) -> list[Version]:
    """The versions of a template's wrapper, the oldest first."""
    query = select(*wrappers.c[tuple(Version.__dataclass_fields__)]).where(wrappers.c.template_id == template_id)
    return [Version(*row) for row in connection.execute(query.order_by(wrappers.c.version))]
