import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.archives import contents, season, write_archive
from tests.support.cluster import until
from tests.support.crawling import goods, list_page
from webominer.api.loading import LoadOptions, load
from webominer.crawler import Site
from webominer.crawler import cluster as crawling
from webominer.loading import cluster
from webominer.warehouse import Warehouse

PAGES = 6


@pytest.fixture
def postgres(postgres_server):
    url = postgres_server.new_database(migrated=True)
    yield url
    postgres_server.drop(url)


class Shop:
    """Its fourth page is not served until `gate` opens."""

    def __init__(self, serve, kind):
        self.kind, self.reached, self.gate = kind, threading.Event(), threading.Event()
        self.server = serve({"/goods": self._page})
        self.url = f"{self.server.url}/goods"

    def _page(self, asked):
        number = int(asked.query.get("page", 1))
        if number == 4:
            self.reached.set()
            self.gate.wait(120)
        return list_page(goods(self.kind, 4, 4 * number), number < PAGES and f"/goods?page={number + 1}")


def summary(run, db):
    def rows(command, *columns):
        found = json.loads(run(*command.split(), "--format", "json", "--db", db).out)
        return sorted([str(row[column]) for column in columns] for row in found)

    counts = {table: len(stored) for table, stored in contents(db).items() if table in ("fetches", "sightings", "runs")}
    history = rows("export history", "shop", "name", "url", "price", "currency", "valid_to")
    return counts, history, rows("runs", "shop", "status", "pages", "offers", "new")


def test_a_load_makes_the_warehouse_that_one_process_does_though_a_worker_is_killed(dask_cluster, tmp_path):
    dask_cluster.staff(2)
    archive = write_archive(tmp_path / "season.warc.gz", season(20))
    worker = next(iter(dask_cluster.workers.values()))

    def kill_one(progress):
        if progress.pages == 10:
            worker.kill()

    load(tmp_path / "alone.db", [archive], LoadOptions(), print)
    result = load(tmp_path / "dask.db", [archive], LoadOptions(scheduler=dask_cluster.address), print, kill_one)

    assert (result.failures, [run.pages for run in result.runs]) == ([], [20, 20, 20])
    assert worker.wait() < 0
    assert contents(tmp_path / "dask.db") == contents(tmp_path / "alone.db")


def test_a_killed_workers_site_goes_on_elsewhere_with_nothing_lost_or_doubled(
    dask_cluster, run, serve, postgres, sqlite_db
):
    dask_cluster.staff(2)
    shops = [Shop(serve, "lamp"), Shop(serve, "desk")]
    command = ["crawl", *(shop.url for shop in shops), "--delay", 0]

    def kill_midway():
        try:
            # Either worker may be the one killed, so both sites must be under way, unless they queue on one worker.
            reached = [shop.reached.wait(45) for shop in shops]
            assert any(reached)
            dask_cluster.kill_a_busy_worker()
        finally:
            for shop in shops:
                shop.gate.set()

    with ThreadPoolExecutor() as thread:
        killing = thread.submit(kill_midway)
        result = run(*command, "--scheduler", dask_cluster.address, "--db", postgres)
        killing.result()
    first_pages = [shop.server.targets.count("/goods") for shop in shops]
    run(*command, "--db", sqlite_db)

    assert (result.code, result.err.count(f"{4 * PAGES} offers")) == (0, 2)
    assert "(resumed)" in result.err
    assert first_pages == [1, 1]
    assert summary(run, postgres) == summary(run, sqlite_db)


def test_a_crawl_stops_with_its_command_and_is_resumed(dask_cluster, run, serve, postgres):
    dask_cluster.staff(1)
    shop = Shop(serve, "lamp")
    command = ["crawl", shop.url, "--delay", "0", "--scheduler", dask_cluster.address, "--db", postgres]
    with ExitStack() as ending:
        ending.callback(shop.gate.set)
        with subprocess.Popen([sys.executable, "-m", "webominer", *command]) as first:
            reached = shop.reached.wait(120)
            first.kill()
        with dask_cluster.client() as client:
            until(lambda: not any(client.run(lambda dask_worker: dask_worker.state.executing_count).values()), 25)

    assert (reached, shop.server.targets[-1]) == (True, "/goods?page=4")
    assert f"(resumed): {PAGES} pages" in run(*command).err


def test_a_task_that_runs_again_after_its_end_does_not_crawl_again(dask_cluster, run, serve, postgres):
    dask_cluster.staff(1)
    server = serve({"/": list_page(goods("lamp"))})
    run("crawl", server.url, "--delay", 0, "--db", postgres)
    server.log.clear()
    site = Site(start=server.url)

    with dask_cluster.client() as client:
        reports = client.submit(crawling._crawl_task, postgres, [site], {site.shop: None}, "").result()

    assert (reports[site.shop].status, reports[site.shop].offers, server.log) == ("finished", 4, [])


def test_progress_comes_back_from_the_workers(dask_cluster, serve, postgres):
    dask_cluster.staff(1)
    shop, seen = Shop(serve, "lamp"), []

    def note(progress):
        seen.append((progress.shop, progress.pages > 0))
        shop.gate.set()

    with Warehouse.open(postgres) as warehouse:
        crawling.crawl_on_cluster(dask_cluster.address, warehouse, [Site(start=shop.url, delay=0)], note, print)

    assert seen[0] == (shop.server.host, True)


def test_shops_that_share_a_host_share_a_task():
    starts = {"de": "https://a.example/de", "b": "https://b.example/", "fr": "https://www.a.example/fr"}
    starts |= {"c": "https://c.example/", "both": ["https://c.example/x", "https://b.example/x"]}

    groups = crawling.sharing_hosts([Site(name=name, start=start) for name, start in starts.items()])

    assert [sorted(site.name for site in group) for group in groups] == [["de", "fr"], ["b", "both", "c"]]


@pytest.mark.parametrize(
    ("args", "code", "complaint"),
    [
        ("crawl {site} --scheduler {closed}", 2, "cannot share a SQLite file"),
        ("crawl {site} --scheduler {closed} --warc a.warc", 2, "leave out"),
        ("load a.warc --scheduler {closed} --workers 2", 2, "not both"),
        ("load a.warc --scheduler nonsense", 2, "tcp://host:8786"),
        ("load a.warc --scheduler {closed}", 1, "No Dask scheduler answers"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(run, serve, monkeypatch, tmp_path, args, code, complaint):
    monkeypatch.setattr(cluster, "_CONNECT_PATIENCE", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = run(*args.format(site=serve({}).url, closed=f"tcp://127.0.0.1:{unheard.getsockname()[1]}").split())

    assert (result.code, result.err.count("\n"), complaint in result.err) == (code, 1, True)
    assert not list(tmp_path.iterdir())
