"""Which file holds the photo at an address, and which offers show it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from webominer.values.links import digest
from webominer.warehouse.database.batches import update_rows
from webominer.warehouse.database.engines import upsert
from webominer.warehouse.runs.frontier import seen_in
from webominer.warehouse.runs.lifecycle import Run
from webominer.warehouse.schema.crawls import photos
from webominer.warehouse.schema.offers import offers


@dataclass(frozen=True, slots=True)
class Photo:
    """A photo and its offers. `file` is None until it is fetched; `tied` says that they all name that file."""

    url: str
    offer_ids: Sequence[int]
    file: str | None
    tied: bool


def photos_of(connection: Connection, run: Run) -> list[Photo]:
    """The photos of the offers that this run has seen."""
    stored = connection.execute(select(photos).where(photos.c.shop_id == run.shop.id))
    files = {row.url_key: row.file for row in stored}
    shown: defaultdict[str, dict[int, str | None]] = defaultdict(dict)
    query = select(*offers.c["id", "image", "image_file"]).where(seen_in(run), offers.c.image.is_not(None))
    for offer_id, url, file in connection.execute(query.order_by(offers.c.id)):
        shown[url][offer_id] = file
    found = []
    for url, named in shown.items():
        file = files.get(digest(url))
        found.append(Photo(url, list(named), file, tied=set(named.values()) == {file}))
    return found


def tie_photo(connection: Connection, run: Run, photo: Photo, file: str) -> None:
    statement = upsert(connection, photos).values(shop_id=run.shop.id, url_key=digest(photo.url), file=file)
    connection.execute(statement.on_conflict_do_update(index_elements=["shop_id", "url_key"], set_={"file": file}))
    update_rows(connection, offers, [{"id": offer_id, "image_file": file} for offer_id in photo.offer_ids])
