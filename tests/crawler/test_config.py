import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.crawling import goods, home_page, item_page, list_page
from webominer import WebOMinerError
from webominer.crawler import Site, read_config
from webominer.crawler.config import read_addresses
from webominer.warehouse import Warehouse
from webominer.warehouse.shops import all_shops, ensure_shop

LAMPS, CHAIRS = goods("lamp"), goods("chair")
START = 'start = "https://shop.example/"'


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "shops.toml").write_text(text, encoding="utf-8")
        return tmp_path / "shops.toml"

    return write


def test_keys_above_the_first_shop_are_defaults_and_values_may_be_typed_loosely(config):
    text = """\ufeffdelay = 2\r\nevery = "Daily"\r\n[[shop]]\r\nstart = "shop.example"\r\ncurrency = "eur"
        tax_rate = "7,7 %"\nmax_time = "30 min"\nrender = "Never"
        [[shop]]\nstart = ["https://b.example/"]\ndelay = 0"""
    first, second = read_config(config(text))
    assert (first.start, first.currency, first.tax_rate) == (("https://shop.example/",), "EUR", Decimal("7.7"))
    assert (first.delay, first.every, first.max_time, first.render) == (2, 86400, 1800, "never")
    assert (second.shop, second.delay) == ("b.example", 0)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"[[shop]]\n{START}\nmax_page = 3", "unknown key 'max_page'; write 'max_pages'"),
        (f"[[shops]]\n{START}", "unknown key 'shops'; write 'shop'"),
        (f"[[shop]]\n{START}\n[[shop.rule]]\nname = 'a'\nurll = 'x'", "unknown key 'urll'; write 'url'"),
        (f"[[shop]]\nname = 'Lamps'\n{START}\ndepth = -1", "shop 'Lamps': depth: should be greater than or equal to 0"),
        (f"[[shop]]\n{START}\nevery = 'often'", "every: 'often' is not a length of time"),
        (f"[[shop]]\n{START}\ncurrency = '$'", "three-letter code"),
        (f"[[shop]]\n{START}\ntax_rate = 0.19", "in percent, so write 19 "),
        (f"[[shop]]\n{START}\n[[shop]]\n{START}", "2 shops called 'shop.example'"),
        ("[[shop]]\nstart = 'https://me:secret@shop.example/'", "give the user and password as auth"),
        ("[[shop]]\n[[shop.rule]]\nname = 'a'\nurl = 'https://a.example/?key=${KEY}'", "addresses are stored"),
        ("[[shop]]\nname = 'Lamps'", "nothing to crawl"),
        ("[[shop]\n", "not valid TOML.* line 1"),
        ("", "names no shop"),
    ],
)
def test_a_mistake_is_named(config, text, complaint):
    with pytest.raises(WebOMinerError, match=complaint):
        read_config(config(text))


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=12) | st.just("https://[a.example/{x}"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "url", "user"]), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(sorted(Site.model_fields)), VALUES, max_size=2))
def test_any_settings_give_a_site_or_our_own_error(settings):
    try:
        site = Site.checked({"start": "https://shop.example/", **settings})
    except WebOMinerError as error:
        assert "\n" not in str(error)
    else:
        assert site.with_settings({}) == site


def test_two_shops_on_one_host_keep_their_offers_and_settings_apart(serve, crawler, config):
    server = serve({"/north/": list_page(LAMPS, links=["/south/"]), "/south/": list_page(CHAIRS, links=["/north/"])})
    config(
        f"""delay = 0
        [[shop]]\nname = "North"\nstart = "{server.url}/north/"\nregion = "Windsor"\ncurrency = "CAD"\nown = true
        [[shop]]\nname = "South"\nstart = "{server.url}/south/"\ntax_included = false\ntax_rate = 13\nevery = "6h"
        """
    )
    assert crawler.command().code == 0
    stored = {(offer["shop"], offer["name"], offer["currency"]) for offer in crawler.export()}
    assert stored == {("North", name, "CAD") for name in LAMPS} | {("South", name, "USD") for name in CHAIRS}
    with Warehouse.open(crawler.db) as warehouse, warehouse.read() as connection:
        north, south = all_shops(connection)
    assert (north.region, north.own, south.own) == ("Windsor", True, False)
    assert (south.tax_included, south.tax_rate, south.recrawl_seconds) == (False, 13, 6 * 3600)

    alone = crawler.command("--shop", "south", "--format", "json")
    assert [(site["shop"], site["offers"]) for site in json.loads(alone.out)] == [("South", 4)]
    assert "choose from North, South" in crawler.command("--shop", "East").err


def test_only_shops_whose_interval_has_passed_are_due(serve, crawler, config):
    daily, hourly = serve({"/": list_page(LAMPS)}), serve({"/": list_page(CHAIRS)})
    config(f'delay = 0\n[[shop]]\nstart = "{daily.url}"\n[[shop]]\nstart = "{hourly.url}"\nevery = "1h"')
    crawler.command("--due")
    assert crawler.command("--due").err == "No shop is due.\n"
    with closing(sqlite3.connect(crawler.db)) as connection, connection:
        connection.execute("UPDATE runs SET started_at = datetime(started_at, '-59 minutes', '-30 seconds')")
    crawler.command("--due")
    assert (daily.targets.count("/"), hourly.targets.count("/")) == (1, 2)


def test_without_a_file_the_warehouse_knows_addresses_and_intervals(serve, crawler):
    server = serve({"/": list_page(LAMPS)})
    with Warehouse.open(crawler.db) as warehouse, warehouse.write() as connection:
        ensure_shop(connection, "Lamps", url=server.url, recrawl_seconds=3600)
    assert "Lamps: 1 page" in crawler.command("--due", "--delay", 0).err
    assert "Lamps: 1 page" in crawler.command("--shop", "lamps", "--delay", 0).err


def test_forever_keeps_crawling_what_is_due(serve, sqlite_db, config):
    third_visit = threading.Event()
    server = serve({"/": lambda _: third_visit.set() if server.targets.count("/") == 3 else list_page(LAMPS)})
    path = config(f'[[shop]]\nstart = "{server.url}"\ndelay = 0\nevery = "0.2s"')
    command = [sys.executable, "-m", "webominer", "crawl", "--forever", "--config", path, "--db", sqlite_db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        third_visit.wait(60)
        process.kill()
        assert process.stderr.read().count("4 offers") >= 2


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/1\nhttps://a.example/2?size=m,l",
        "\ufeffMy products\r\n\r\nURL\r\n https://a.example/1 \r\n# soon\r\na.example/2?size=m,l\r\nhttps://a.example/1\r\n",
        'name,link,note\nLamp,https://a.example/1,checked\n,,\nChair,"https://a.example/2?size=m,l",\n',
        'url;\n"https://a.example/1";\n;\n"https://a.example/2?size=m,l";\n',
    ],
)
def test_a_list_of_addresses_as_people_save_it(tmp_path, text):
    (tmp_path / "urls.txt").write_text(text, encoding="utf-8", newline="")
    assert list(read_addresses(tmp_path / "urls.txt")) == ["https://a.example/1", "https://a.example/2?size=m,l"]


@pytest.mark.parametrize("line", ["htp://a.example/2", "lamp", "Lamp,https://a.example/2"])
def test_a_bad_line_among_the_addresses_is_named(tmp_path, line):
    (tmp_path / "urls.txt").write_text(f"https://a.example/1\n{line}\n")
    with pytest.raises(WebOMinerError, match=r"urls\.txt, line 2"):
        read_addresses(tmp_path / "urls.txt")


def test_tracked_addresses_are_read_and_nothing_else(serve, crawler, tmp_path):
    pages = {"/item/1": item_page("Oak lamp", "19.50"), "/item/2": item_page("Elm chair", "89.00"), "/": home_page()}
    server = serve(pages)
    (tmp_path / "urls.txt").write_text("".join(f"{server.url}/item/{n}\n" for n in (1, 2, 3)))
    result = crawler.command("--urls", "urls.txt", "--delay", 0)
    assert (result.code, crawler.prices()) == (0, {"Oak lamp": "19.50", "Elm chair": "89.00"})
    assert server.targets == ["/robots.txt", "/item/1", "/item/2", "/item/3"]
    assert "Errors: 1 not found." in result.err


@pytest.mark.parametrize("arguments", [(), ("ftp://shop.example",), ("--dry-run", "--due")])
def test_wrong_usage_makes_no_warehouse(run, tmp_path, arguments):
    result = run("crawl", *arguments)
    assert (result.code, result.err.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
