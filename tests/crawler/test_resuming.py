import asyncio
import multiprocessing
import os
import random
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

import webominer
from tests.support.crawling import goods, list_page
from tests.support.maze import Maze

KILLS = 20
CONTENTS = (
    "SELECT name, url, price, category, gone_at FROM offers",
    "SELECT o.url, i.price, i.valid_to FROM intervals i JOIN offers o ON o.id = i.offer_id",
    "SELECT o.url, f.url, s.price FROM sightings s JOIN offers o ON o.id = offer_id JOIN fetches f ON f.id = fetch_id",
    "SELECT l.url, offers, healthy FROM list_reads JOIN lists l ON l.id = list_id",
    "SELECT url, kind FROM fetches",
    "SELECT status, pages, lists, offers, new, changed, gone, errors FROM runs",
    "SELECT count(*) FROM frontier",
)


def contents(db):
    with closing(sqlite3.connect(db)) as connection:
        return [sorted(connection.execute(query), key=repr) for query in CONTENTS]


def paged_lamps(asked):
    page = int(asked.query.get("page", 1))
    return list_page(goods("lamp", first=4 * page), f"/lamps?page={page + 1}" if page < 6 else None)


def test_killed_at_twenty_points_the_warehouse_equals_an_uninterrupted_run(serve, tmp_path):
    maze, chance = Maze(200, kinds=6), random.Random(5)
    server = serve(maze)
    webominer.crawl(server.url, db=tmp_path / "whole.db", delay=0)
    addresses = server.targets[1:]
    points = sorted(chance.sample(range(len(addresses) - 2), KILLS))

    def deadly(asked):
        """Kill a moment after the point's request, while pages are being sent, mined or stored."""
        if asked.target in addresses[point:] and victim.pid not in killers:
            killers[victim.pid] = threading.Timer(chance.uniform(0, 0.015), os.kill, (victim.pid, signal.SIGKILL))
            killers[victim.pid].start()
        elif victim.pid in killers:
            killers[victim.pid].join()
        return maze(asked)

    # Forking a process that has done its imports makes each restart take milliseconds.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["tests.crawler.warm_start"])
    options, killers = {"db": tmp_path / "killed.db", "delay": 0}, {}
    server.pages = deadly
    for point in points:  # noqa: B007 - read by `deadly`
        victim = processes.Process(target=webominer.crawl, args=(server.url,), kwargs=options)
        victim.start()
        victim.join()
        assert victim.exitcode == -signal.SIGKILL
    server.pages = maze
    assert webominer.crawl(server.url, **options).sites[0].resumed
    assert contents(tmp_path / "killed.db") == contents(tmp_path / "whole.db")


def test_after_ctrl_c_the_same_command_resumes(serve, crawler):
    def shop(asked):
        if asked.query.get("page") == "4" and process.poll() is None:
            os.kill(process.pid, signal.SIGINT)
            process.wait()
        return paged_lamps(asked)

    server = serve({"/lamps": shop})
    arguments = (f"{server.url}/lamps", "--delay", "0")
    command = [sys.executable, "-m", "webominer", "crawl", *arguments, "--db", crawler.db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.read().endswith("what was read is stored, and the same command resumes.\n")
    assert process.returncode == 130
    assert "(resumed): 6 pages, 1 list, 24 offers; 24 new" in crawler.command(*arguments).err
    assert server.targets.count("/lamps?page=3") == 1


def interrupt(url, db):
    async def crawl():
        def cancel_at_third_page(progress):
            if progress.pages == 3:
                task.cancel()

        task = asyncio.create_task(webominer.crawl_async(url, db=db, delay=0, on_progress=cancel_at_third_page))
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(crawl())


def test_a_cancelled_crawl_resumes_on_either_database(serve, db):
    url = serve({"/lamps": paged_lamps}).url + "/lamps"
    interrupt(url, db)
    (report,) = webominer.crawl(url, db=db, delay=0).sites
    assert (report.resumed, report.pages, report.new) == (True, 6, 24)


def test_a_different_crawl_does_not_take_up_an_interrupted_one(serve, crawler):
    server = serve({"/lamps": paged_lamps, "/chairs": list_page(goods("chair"))})
    interrupt(f"{server.url}/lamps", crawler.db)
    report = crawler(f"{server.url}/chairs")
    assert (report.resumed, report.pages, report.offers) == (False, 1, 4)


def test_a_second_crawl_of_a_shop_is_refused_while_the_first_runs(serve, crawler):
    reports = []

    def shop(asked):
        if asked.query.get("page") == "3":
            reports.append(crawler(url))
        return paged_lamps(asked)

    url = serve({"/lamps": shop}).url + "/lamps"
    assert crawler(url).offers == 24
    assert "is being crawled by another run" in reports[0].message


def test_a_stop_ends_the_run_even_during_a_long_pause(serve, crawler):
    stop = threading.Event()
    server = serve({"/robots.txt": lambda _: stop.set(), "/lamps": paged_lamps})
    report = crawler(f"{server.url}/lamps", delay=500, stop=stop)
    assert (report.status, report.message) == ("limited", "Stopped on request.")


def test_the_time_limit_ends_the_run(serve, crawler):
    report = crawler(serve({"/": paged_lamps}).url, delay=500, max_time=0.1)
    assert (report.status, report.message) == ("limited", "Reached the limit of 0.1 seconds.")


def test_the_blocking_call_works_inside_a_running_event_loop(serve, crawler):
    async def notebook_cell():
        return crawler(serve({"/lamps": paged_lamps}).url + "/lamps")

    assert asyncio.run(notebook_cell()).offers == 24
