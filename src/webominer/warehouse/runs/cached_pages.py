"""Pages kept to be mined again: those with a validator, for a 304, and a running crawl's lists, for its audit."""

import zlib
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select

from webominer.values.links import digest
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.schema.crawls import cached_pages
from webominer.warehouse.shops import Shop

_FASTEST = 1


@dataclass(frozen=True, slots=True)
class Validators:
    etag: str | None
    last_modified: str | None


def all_validators(connection: Connection, shop: Shop) -> dict[str, Validators]:
    """By the digest of the address."""
    query = select(*cached_pages.c["url_key", "etag", "last_modified"]).where(cached_pages.c.shop_id == shop.id)
    return {key: Validators(etag, modified) for key, etag, modified in connection.execute(query)}


def cached_page(connection: Connection, shop: Shop, url: str) -> tuple[str | None, bytes]:
    """The content type and body that are kept under this address."""
    chosen = (cached_pages.c.shop_id == shop.id, cached_pages.c.url_key == digest(url))
    content_type, body = connection.execute(select(*cached_pages.c["content_type", "body"]).where(*chosen)).one()
    return content_type, zlib.decompress(body)


def cache_page(
    connection: Connection, shop: Shop, url: str, validators: Validators, content_type: str | None, body: bytes
) -> None:
    row = {
        "shop_id": shop.id,
        "url_key": digest(url),
        "etag": validators.etag,
        "last_modified": validators.last_modified,
        "content_type": content_type,
        "body": zlib.compress(body, _FASTEST),
    }
    insert_rows(connection, cached_pages, [row], on_conflict="update")


def forget_unvalidated(connection: Connection, shop: Shop) -> None:
    """Delete the pages that no 304 can stand for."""
    unvalidated = (cached_pages.c.etag.is_(None), cached_pages.c.last_modified.is_(None))
    connection.execute(delete(cached_pages).where(cached_pages.c.shop_id == shop.id, *unvalidated))
