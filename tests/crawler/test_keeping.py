"""Details, dry runs, photos, mirrors and archives."""

import hashlib
import json
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest
from fastwarc.warc import ArchiveIterator, WarcRecordType

import webominer
from tests.support.crawling import goods, home_page, item_page, list_page
from tests.support.server import Reply

LAMPS = goods("lamp")
PNG = b"\x89PNG\r\n\x1a\n"


def test_details_are_read_for_new_and_changed_offers_only(shops, crawler):
    shop = shops[0]
    first = crawler(shop.url, details=True)
    assert {offer["gtin"] for offer in crawler.export()} == {each.item.gtin for each in shop.listings.values()}
    assert first.offers == len(shop.listings) == len(crawler.export("history"))
    shop.update("S17D310", price=Decimal("99.99"))
    second = crawler(shop.url, details=True, audit=0)
    assert (second.pages, second.changed) == (first.pages - len(shop.listings) + 1, 1)


def test_details_are_read_for_the_very_first_page_of_a_new_shop(serve, crawler):
    items = {f"/item/{name.lower().replace(' ', '-')}": item_page(name, LAMPS[name], brand="Lumo") for name in LAMPS}
    crawler(serve({"/lamps": list_page(LAMPS), **items}).url + "/lamps", depth=0, details=True)
    assert [offer["brand"] for offer in crawler.export()] == ["Lumo"] * len(LAMPS)


def test_a_dry_run_prints_the_offers_and_stores_nothing(serve, run, tmp_path):
    result = run("crawl", serve({"/": list_page(LAMPS)}).url, "--dry-run", "--delay", 0, "--format", "json")
    assert {offer["name"]: offer["price"] for offer in json.loads(result.out)} == LAMPS
    assert (result.code, list(tmp_path.iterdir())) == (0, [])


@pytest.fixture
def shop(serve):
    """Two lamps share a photo's bytes, and one has an error page for a photo."""
    photos = {
        "walnut-lamp-1": PNG + b"1",
        "birch-lamp-2": PNG + b"1",
        "cherry-lamp-3": PNG + b"3",
        "maple-lamp-4": "<p>",
    }
    pages = {"/": home_page("/c/..%2F..%2Flamps"), "/c/..%2F..%2Flamps": list_page(LAMPS)}
    return serve(pages | {f"/photos/{name}.png": Reply(body) for name, body in photos.items()})


def test_photos_are_stored_by_content_tied_to_their_offers_and_fetched_once(shop, crawler):
    assert crawler(shop.url, images=True).errors == {"image": 1}
    crawler(shop.url, images=True)
    one, three = (f"{hashlib.sha256(PNG + end).hexdigest()}.png" for end in (b"1", b"3"))
    with closing(sqlite3.connect(crawler.db)) as connection:
        tied = [file for (file,) in connection.execute("SELECT image_file FROM offers ORDER BY id")]
    assert tied == [one, one, three, None]
    assert {path.name for path in Path(f"{crawler.db}-images").iterdir()} == {one, three}
    assert shop.targets.count("/photos/walnut-lamp-1.png") == 1


def test_a_mirror_shows_its_own_images_and_can_be_mined_again(shop, crawler, tmp_path):
    crawler(shop.url, mirror=tmp_path / "mirror")
    (_, copy) = sorted((tmp_path / "mirror").glob("*/*.html"), key=lambda path: path.stat().st_size)
    image = f"../images/{hashlib.sha256(PNG + b'3').hexdigest()}.png"
    assert f'src="{image}"' in copy.read_text()
    assert (copy.parent / image).read_bytes() == PNG + b"3"
    again = webominer.extract(copy.read_bytes()).products
    assert [(each.url, each.image) for each in again] == [(each["url"], each["image"]) for each in crawler.export()]


@pytest.mark.parametrize("name", ["pages.warc", "pages.warc.gz"])
def test_an_archive_holds_each_page_as_it_came_and_grows_with_each_crawl(serve, crawler, tmp_path, name):
    server = serve({"/": Reply(list_page(LAMPS), headers={"Set-Cookie": "member=1"})})
    for _ in range(2):
        crawler(server.url, warc=tmp_path / name)
    with (tmp_path / name).open("rb") as file:
        records = ArchiveIterator(file, record_types=WarcRecordType.response)
        kept = [(r.headers["WARC-Target-URI"], "set-cookie" in r.http_headers, r.reader.read()) for r in records]
    assert kept == [(f"{server.url}/", False, list_page(LAMPS).encode())] * 2


def test_every_tuple_type_of_the_crawled_pages_is_stored(shops, crawler):
    crawler(shops[0].url)
    with closing(sqlite3.connect(crawler.db)) as connection:
        assert {"list", "form", "text"} <= {kind for (kind,) in connection.execute("SELECT type FROM tuples")}
