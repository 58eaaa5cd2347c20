"""Crawling on a Dask cluster: one task for each site, with PostgreSQL as the warehouse that all share."""

import asyncio
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from dataclasses import astuple
from functools import partial
from typing import Any

from webominer.crawler import CrawlOptions, Progress, Site, SiteReport, crawl_sites
from webominer.fetching.hosts import site_of
from webominer.loading.cluster import Cluster
from webominer.model import UsageError, WebOMinerError
from webominer.warehouse import Connection, LeaseError, Warehouse
from webominer.warehouse.database.engines import database_url
from webominer.warehouse.database.leases import lease
from webominer.warehouse.runs.audits import audit_of_run
from webominer.warehouse.runs.lifecycle import RunSummary, latest_crawl

_TOPIC = "webominer-progress"
_REPORT_SECONDS = 0.5
_LEASE_PATIENCE = 15  # seconds for PostgreSQL to notice that the worker which had the site is dead


def check_warehouse(db: str) -> None:
    if database_url(db).drivername == "sqlite":
        raise UsageError(
            "A cluster's workers cannot share a SQLite file, whose locks do not hold between machines; "
            "give a PostgreSQL warehouse, as in --db postgresql://user@host/name."
        )


def crawl_on_cluster(
    address: str,
    warehouse: Warehouse,
    sites: Sequence[Site],
    on_progress: Callable[[Progress], None],
    tell: Callable[[str], None],
) -> list[SiteReport]:
    """As `crawl_sites`. When this process ends early, the tasks stop too and leave their runs to be resumed."""
    if any(site.images for site in sites):
        raise UsageError("Photos would be left on the workers' disks; crawl with images or with --scheduler, not both.")
    if not sites:
        return []
    with warehouse.read() as connection:
        ended = {site.shop: run.id for site in sites if (run := _ended_crawl(connection, site))}
    db, crawl_id = warehouse.url.render_as_string(hide_password=False), uuid.uuid4().hex

    def relay(event: tuple[float, Sequence[Any]]) -> None:
        sender, *progress = event[1]
        if sender == crawl_id:
            on_progress(Progress(*progress))

    reports: dict[str, SiteReport] = {}
    with closing(Cluster(address, tell)) as cluster:
        cluster.client.subscribe_topic(_TOPIC, relay)
        tasks = []
        for group in sharing_hosts(sites):
            before = {site.shop: ended.get(site.shop) for site in group}
            tasks.append((group, cluster.submit(partial(_crawl_task, db, group, before, crawl_id))))
        for group, future in tasks:
            try:
                reports |= cluster.outcome(future)
            except BrokenExecutor:
                reports |= _failed(group, "Each worker that took it died; give them more memory, and run again.")
    return [reports[site.shop] for site in sites]


def sharing_hosts(sites: Sequence[Site]) -> list[list[Site]]:
    """Group the sites by host. Each group is one task, since a host is throttled within one process."""
    groups: list[tuple[set[str], list[Site]]] = []
    for site in sites:
        hosts, members = {site_of(url) for url in site.addresses}, [site]
        for met in [group for group in groups if not hosts.isdisjoint(group[0])]:
            groups.remove(met)
            hosts, members = hosts | met[0], met[1] + members
        groups.append((hosts, members))
    return [members for _, members in groups]


def _failed(sites: Sequence[Site], message: str) -> dict[str, SiteReport]:
    return {site.shop: SiteReport(site.shop, "failed", message=message) for site in sites}


def _ended_crawl(connection: Connection, site: Site) -> RunSummary | None:
    """The site's latest crawl, unless that is still open."""
    run = (shop := site.stored_shop(connection)) and latest_crawl(connection, shop)
    return run if run and run.ended_at else None


def _crawl_task(
    db: str, sites: Sequence[Site], ended_before: Mapping[str, int | None], crawl_id: str
) -> dict[str, SiteReport]:
    """Crawl a group on a worker. Dask repeats a dead worker's task, so a site that has ended since is only reported."""
    try:
        with Warehouse.open(db) as warehouse:
            reports = {}
            for site in sites:
                _await_lease(warehouse, site)
                with warehouse.read() as connection:
                    run = _ended_crawl(connection, site)
                if run and run.id != ended_before[site.shop]:
                    reports[site.shop] = _report_of(warehouse, run)
            rest = [site for site in sites if site.shop not in reports]
            crawled = asyncio.run(_crawl_while_wanted(warehouse, rest, crawl_id))
            return reports | {site.shop: report for site, report in zip(rest, crawled, strict=True)}
    except WebOMinerError as error:
        return _failed(sites, f"On its worker: {error}")
    except asyncio.CancelledError:
        return _failed(sites, "It was interrupted; the same command resumes.")


def _await_lease(warehouse: Warehouse, site: Site) -> None:
    with warehouse.read() as connection:
        shop = site.stored_shop(connection)
    deadline = time.monotonic() + _LEASE_PATIENCE
    while shop and time.monotonic() < deadline:
        with suppress(LeaseError), lease(warehouse, shop):
            return
        time.sleep(_REPORT_SECONDS)


def _report_of(warehouse: Warehouse, run: RunSummary) -> SiteReport:
    with warehouse.read() as connection:
        audit = audit_of_run(connection, run.id)
    names = ("shop", "status", "pages", "lists", "offers", "new", "changed", "gone", "held", "errors", "message")
    return SiteReport(**{name: getattr(run, name) for name in names}, run=run, audit=audit)


async def _crawl_while_wanted(warehouse: Warehouse, sites: Sequence[Site], crawl_id: str) -> list[SiteReport]:
    """Crawl until nobody waits for the result. Dask cannot stop a running task; it only marks it."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    news: dict[str, Progress] = {}
    options = CrawlOptions(on_progress=lambda progress: news.update({progress.shop: progress}))
    crawl = asyncio.create_task(crawl_sites(warehouse, sites, options))
    while not (await asyncio.wait([crawl], timeout=_REPORT_SECONDS))[0]:
        while news:
            worker.log_event(_TOPIC, (crawl_id, *astuple(news.popitem()[1])))
        if not crawl.cancelling() and (task.state == "cancelled" or worker.status.name in ("closing", "closed")):
            crawl.cancel()
    return crawl.result()
