"""Mining in a second process changes nothing but the time that a crawl takes."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest

import webominer
from tests.crawler.test_politeness import CHALLENGE
from tests.support.crawling import differing_rows, goods, list_page, steady
from tests.support.maze import Maze
from tests.support.server import Reply
from webominer.crawler import mining_pool
from webominer.crawler.fetcher import PageFetcher
from webominer.crawler.mining_pool import MiningPool
from webominer.crawler.read_ahead import ReadAhead
from webominer.loading.mining_process import Answer

# It has no `__main__` guard, and crawls in a daemonic process if it is told to.
SCRIPT = """
import multiprocessing, sys, pytest, webominer
from tests.crawler.test_mining_pool import hurry
pool = hurry(pytest.MonkeyPatch())
def crawl():
    print(webominer.crawl(sys.argv[1], db=sys.argv[2], delay=0, audit=0).sites[0].offers, bool(pool.mined), flush=True)
if sys.argv[3:]:
    process = multiprocessing.get_context("fork").Process(target=crawl, daemon=True)
    process.start()
    process.join()
else:
    crawl()
"""


def hurry(monkeypatch):
    """Make crawls start a process at once, and wait for it. Returns the `pids` started and the addresses `mined`."""
    seen, fetch, adopted = SimpleNamespace(pids=set(), mined=[]), PageFetcher.fetch, Answer.adopted

    async def when_started(self, task):
        if self._pool._starting:
            await asyncio.wait([self._pool._starting])
        seen.pids.update(one.process.pid for one in self._pool._processes)
        return await fetch(self, task)

    def noting(self, reader, response):
        seen.mined.append(response.url)
        return adopted(self, reader, response)

    monkeypatch.setattr(MiningPool, "_is_short_of_time", lambda _: True)
    monkeypatch.setattr(PageFetcher, "fetch", when_started)
    monkeypatch.setattr(Answer, "adopted", noting)
    monkeypatch.setattr(mining_pool, "usable_cores", lambda: 2)
    return seen


@pytest.fixture
def pool(monkeypatch):
    return hurry(monkeypatch)


def lamps(asked):
    page = int(asked.query.get("page", 1))
    return list_page(goods("lamp", first=4 * page), f"/lamps?page={page + 1}" if page < 8 else None)


def numbered_lamps(asked):
    page = int(asked.query.get("page", 1))
    numbers = "".join(f'<a href="/lamps?page={number}">{number}</a> ' for number in range(1, 9))
    return lamps(asked).replace("<nav><a rel", f"<nav>{numbers}<a rel") if page < 9 else None


def fourth_again(_):
    """A page that ends its list, though the pager has promised more."""
    return numbered_lamps(SimpleNamespace(query={"page": 4}))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_the_warehouse_is_the_same_with_and_without_it(serve, shops, tmp_path, monkeypatch):
    def two_days(db):
        for day in range(2):
            for shop in shops:
                shop.update(next(iter(shop.listings)), price=Decimal(150 + day))
            for url in (server.url, *(shop.url for shop in shops)):
                (report,) = webominer.crawl(url, db=db, delay=0, details=True).sites
                assert report.offers
        return db

    server = serve(steady(Maze(60, kinds=2)))
    monkeypatch.setattr(mining_pool, "usable_cores", lambda: 1)
    alone = two_days(tmp_path / "alone.db")
    pool = hurry(monkeypatch)
    assert differing_rows(two_days(tmp_path / "helped.db"), alone) == []
    assert len(pool.mined) > 100
    assert not any(map(is_running, pool.pids))


@pytest.mark.parametrize(
    ("fifth", "settings", "wasted"),
    [
        (numbered_lamps, {}, 0),
        (numbered_lamps, {"max_pages": 5}, 0),
        (Reply(status=404), {}, 0),
        (Reply(b"%PDF-1.4"), {"max_pages": 6}, 0),
        (Reply(b"%PDF-1.4" + b"<a >" * 20), {}, 0),
        (CHALLENGE, {}, 0),
        (lambda asked: numbered_lamps(asked).replace("lamp 2", "chair 2").replace("-lamp-", "-chair-"), {}, 0),
        (fourth_again, {}, 1),
    ],
)
def test_reading_ahead_wastes_at_most_one_request(serve, tmp_path, monkeypatch, fifth, settings, wasted):
    def requests(db):
        server.log.clear()
        webominer.crawl(f"{server.url}/lamps", db=tmp_path / db, delay=0, audit=0, depth=0, **settings)
        return server.targets

    server = serve({"/lamps": numbered_lamps, "/lamps?page=5": fifth})
    alone, begun, begin = requests("alone.db"), [], ReadAhead.begin
    hurry(monkeypatch)
    monkeypatch.setattr(ReadAhead, "begin", lambda *arguments: (begun.append(1), begin(*arguments)))
    helped = requests("helped.db")
    assert begun
    assert set(alone) <= set(helped)
    assert len(helped) <= len(alone) + wasted
    assert differing_rows(tmp_path / "alone.db", tmp_path / "helped.db") == []


def test_a_wasted_request_counts_towards_the_limit(serve, crawler, pool):
    server = serve({"/lamps": numbered_lamps, "/lamps?page=5": fourth_again, "/more": lamps})
    report = crawler(f"{server.url}/lamps", urls=[f"{server.url}/more"], audit=0, depth=0, max_pages=7)
    pages = [target for target in server.targets if target != "/robots.txt"]
    assert "/lamps?page=6" in pages
    assert (len(pages), report.status) == (7, "limited")


def test_a_page_that_cannot_be_mined_is_reported_as_ever(serve, crawler, pool):
    pages = {"/lamps": lamps, "/lamps?page=5": Reply(b"%PDF-1.4")}
    report = crawler(serve(pages).url + "/lamps", audit=0)
    assert (report.errors, report.offers, len(pool.pids)) == ({"not a page": 1}, 28, 1)


def test_a_process_that_dies_costs_no_page_and_is_replaced_only_once(serve, crawler, pool):
    def deadly(asked):
        for pid in filter(is_running, pool.pids):
            os.kill(pid, signal.SIGKILL)
        return numbered_lamps(asked)

    report = crawler(serve({"/lamps": deadly}).url + "/lamps", audit=0)
    assert (report.status, report.errors, report.offers, len(pool.pids)) == ("finished", {}, 32, 2)


@pytest.mark.parametrize(
    ("target", "name", "value"),
    [
        (mining_pool, "usable_cores", lambda: 1),
        (mining_pool, "MINER_VERSION", "before an upgrade"),
        (mining_pool, "_PROGRAM", "raise SystemExit"),
        (sys, "executable", "/nowhere/python"),
        (sys, "executable", "/usr/bin/uwsgi"),
    ],
)
def test_where_none_can_serve_the_crawler_mines_alone(serve, crawler, pool, monkeypatch, target, name, value):
    monkeypatch.setattr(target, name, value)
    assert crawler(serve({"/lamps": lamps}).url + "/lamps", audit=0).offers == 32
    assert not pool.mined


@pytest.mark.parametrize(
    ("pages", "passed", "used", "mining", "is_short"),
    [
        (30, 0.02, 0.019, 0.008, True),
        (10, 0.02, 0.019, 0.008, False),  # a short crawl
        (30, 1.02, 0.019, 0.008, False),  # a polite one
        (30, 0.02, 0.019, 0.001, False),  # one that is busy with other things
    ],
)
def test_only_a_crawl_that_is_short_of_processor_time_wants_one(pages, passed, used, mining, is_short):
    pool = MiningPool()
    pool._samples.extend(mining_pool._Sample(page * passed, page * used, mining) for page in range(pages))
    assert pool._is_short_of_time() == is_short


@pytest.fixture
def script(tmp_path, sqlite_db):
    (path := tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    options = {"env": environment, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return lambda url, *more: subprocess.Popen(
        [sys.executable, path, url, sqlite_db, *more], start_new_session=True, **options
    )


@pytest.mark.parametrize("arguments", [(), ("daemonic",)])
def test_a_script_needs_no_guard_and_may_be_daemonic(serve, script, arguments):
    with script(serve({"/lamps": lamps}).url + "/lamps", *arguments) as process:
        assert process.communicate() == ("32 True\n", "")


@pytest.mark.parametrize(("send", "number"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)])
def test_a_crawl_that_is_killed_leaves_no_process_and_resumes(serve, script, crawler, send, number):
    children = []

    def deadly(asked):
        if asked.query.get("page") == "6" and not children:
            for task in Path(f"/proc/{process.pid}/task").iterdir():
                children.extend(map(int, (task / "children").read_text().split()))
            send(process.pid, number)
            process.wait()
        return lamps(asked)

    url = serve({"/lamps": deadly}).url + "/lamps"
    with script(url) as process:
        process.communicate()
    (child,) = children
    for _ in range(600):
        time.sleep(0.05 * is_running(child))
    assert not is_running(child)
    report = crawler(url, audit=0)
    assert (report.resumed, report.offers) == (True, 32)


def test_it_imports_no_database_or_http_library():
    program = "import sys, webominer.loading.mining_process; sys.exit(bool({'sqlalchemy', 'aiohttp'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
