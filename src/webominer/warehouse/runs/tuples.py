"""Menus, forms, texts, advertisements and the like, stored once per shop however often they are met."""

import json
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, bindparam, select

from webominer.model import Form, Page
from webominer.model.plain import plain
from webominer.values.links import clean_link, digest
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.schema.history import tuples

# The field of `Page` that holds each type.
_TYPES = {type: f"{type}s" for type in ("list", "form", "text", "ad", "singleton", "review")} | {"media": "media"}
_KNOWN = Prepared(select(tuples.c.digest).where(tuples.c.shop_id == bindparam("shop"), among(tuples.c.digest, "keys")))


def _steady(value: Any, key: str = "") -> Any:
    """Without the session ids in its links, which would make each visit's menu a new one."""
    if isinstance(value, dict):
        return {name: _steady(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_steady(item) for item in value]
    return clean_link(value) if value and key in ("url", "image", "action") else value


@lru_cache(maxsize=512)  # a site's menus recur on each of its pages
def _content(item: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(item, Form):  # hidden fields hold per-visit tokens, which are also not ours to keep
        item = replace(item, fields=tuple(replace(f, value=None) if f.type == "hidden" else f for f in item.fields))
    content = _steady(plain(item))
    return digest(json.dumps(content)), content


def store_tuples(connection: Connection, shop_id: int, page: Page, url: str, at: datetime) -> None:
    met = {}
    for type, attribute in _TYPES.items():
        for key, content in map(_content, getattr(page, attribute)):
            met[key] = {"digest": key, "type": type, "zone": content.get("zone"), "content": content}
    for key in _KNOWN.scalars(connection, shop=shop_id, keys=met) if met else ():
        del met[key]
    insert_rows(connection, tuples, [{"shop_id": shop_id, "url": url, "first_seen": at, **row} for row in met.values()])
