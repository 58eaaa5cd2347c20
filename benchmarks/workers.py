"""Two workers against one on a WARC file of real shop pages, and peak memory against the archive's size.

    python benchmarks/workers.py CORPUS_FOLDER [--pages N] [--only mining|storing|cluster]

The archive holds the corpus's shop pages night after night. Each trial is a new process with a new warehouse, timed on
the wall clock with its start-up. "Mining" reads the archive and mines through each site's wrappers; "storing" is the
whole of `webominer load` into SQLite, matching included. Memory is the sum over all the trial's processes. The last
trial loads through a Dask cluster on loopback into PostgreSQL, and tells where the processor time goes.
"""

import argparse
import gzip
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path

import psutil

from webominer.loading.parallel import mine_in_order
from webominer.loading.pools import LocalPool
from webominer.loading.runs import LoadRuns
from webominer.model.times import now
from webominer.sources.saved_pages import read_archived_pages
from webominer.sources.source import Source

sys.path.insert(0, str(Path(__file__).parents[1]))

LOAD = (sys.executable, "-m", "webominer", "load")
FIRST_NIGHT = datetime(2025, 3, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Trial:
    seconds: float
    own_cpu: float
    all_cpu: float
    peak_mb: float


def write_archive(path: Path, corpus: Path, pages: int) -> Path:
    from tests.support.archives import record

    def records() -> Iterator[bytes]:
        for night in count():
            for number, labels in enumerate(sorted(corpus.glob("shops/*.json"))):
                html = gzip.decompress(labels.with_suffix(".html.gz").read_bytes())
                at = FIRST_NIGHT + timedelta(days=night, seconds=number)
                yield record(json.loads(labels.read_bytes())["url"], html, at=f"{at:%Y-%m-%dT%H:%M:%SZ}")

    with path.open("wb") as file:
        file.writelines(gzip.compress(one, compresslevel=1) for one in islice(records(), pages))
    return path


def only_mine(archive: Path, workers: int, db: str) -> None:
    with ExitStack() as stack:
        runs = stack.enter_context(closing(LoadRuns(db, None, None)))
        pool = stack.enter_context(closing(LocalPool(workers))) if workers > 1 else None
        jobs = ((runs.miner_for(page.shop, page.capture), page) for page in read_archived_pages(Source(archive, now())))
        for _, mined in mine_in_order(jobs, pool):
            assert not isinstance(mined, str), mined


def trial(*command: object) -> Trial:
    started, before, peak, cpu = time.monotonic(), os.times(), 0, 0.0
    with tempfile.TemporaryFile() as log, psutil.Popen(list(map(str, command)), stderr=log) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
                cpu = sum(process.cpu_times()[:2])
            time.sleep(0.25)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode()[-2000:])
    all_cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return Trial(time.monotonic() - started, cpu, all_cpu, peak / 2**20)


def show_speedup(title: str, pages: int, one: Trial, two: Trial) -> None:
    rates = f"{pages / one.seconds:.1f} pages a second with one worker, {pages / two.seconds:.1f} with two"
    print(f"{title}: {rates}: {one.seconds / two.seconds:.2f}× (load average {os.getloadavg()[0]:.1f})")
    alone, in_all, own = (1000 * seconds / pages for seconds in (one.all_cpu, two.all_cpu, two.own_cpu))
    print(
        f"  CPU a page: {alone:.0f} ms with one; {in_all:.0f} ms with two, {own:.0f} ms of it outside them", flush=True
    )


def show_mining(archive: Path, pages: int) -> None:
    program = (sys.executable, __file__, "--mine", archive)
    show_speedup("Mining", pages, *(trial(*program, n, archive.with_name(f"mining{n}.db")) for n in (1, 2)))


def show_storing(archive: Path, pages: int, tenth: Path) -> None:
    def load(file: Path, workers: int) -> Trial:
        return trial(*LOAD, file, "--workers", workers, "--db", f"{file}-{workers}.db")

    one, two = load(archive, 1), load(archive, 2)
    show_speedup("With storing", pages, one, two)
    small = load(tenth, 2)
    memory = f"{small.peak_mb:.0f} MB for {pages // 10:,} pages, {two.peak_mb:.0f} MB for {pages:,}"
    print(f"Peak memory with two workers: {memory}: {two.peak_mb / small.peak_mb:.2f}×")
    grown = Path(f"{archive}-2.db").stat().st_size - Path(f"{tenth}-2.db").stat().st_size
    print(f"The SQLite file grew by {grown / (pages - pages // 10) / 1000:.1f} kB a page between the two", flush=True)


def show_cluster(archive: Path, pages: int) -> None:
    from tests.support.cluster import DaskCluster
    from tests.support.databases import PostgresServer, server_programs

    if not (programs := server_programs()):
        sys.exit("PostgreSQL is not installed; install it, or choose other trials with --only.")
    with ExitStack() as stack:
        stack.callback((postgres := PostgresServer(programs)).stop)
        stack.callback((cluster := DaskCluster(archive.parent)).stop)
        cluster.staff(2)
        parts = {
            "workers": list(cluster.workers.values()),
            "scheduler": [cluster.scheduler],
            "PostgreSQL": [postgres.process],
        }

        def cpu() -> list[float]:
            return [sum(sum(psutil.Process(one.pid).cpu_times()[:4]) for one in part) for part in parts.values()]

        db, before = postgres.new_database(migrated=True), cpu()
        done = trial(*LOAD, archive, "--scheduler", cluster.address, "--db", db)
        spent = {"load": done.own_cpu} | {name: b - a for name, a, b in zip(parts, before, cpu(), strict=True)}
    shares = ", ".join(f"{name} {1000 * seconds / pages:.0f} ms" for name, seconds in spent.items())
    print(f"Two Dask workers and PostgreSQL: {pages / done.seconds:.1f} pages a second; CPU a page: {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=2000, metavar="N")
    parser.add_argument("--only", choices=["mining", "storing", "cluster"], action="append")
    args = parser.parse_args()
    if not any(args.corpus.glob("shops/*.json")) or args.pages < 10:
        parser.error("give the corpus folder, which has shops/ in it, and at least 10 pages")
    chosen = args.only or ["mining", "storing", "cluster"]
    with tempfile.TemporaryDirectory() as folder:
        archive = write_archive(Path(folder, "all.warc.gz"), args.corpus, args.pages)
        print(f"{args.pages:,} pages, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}", flush=True)
        if "mining" in chosen:
            show_mining(archive, args.pages)
        if "storing" in chosen:
            show_storing(
                archive, args.pages, write_archive(Path(folder, "tenth.warc.gz"), args.corpus, args.pages // 10)
            )
        if "cluster" in chosen:
            show_cluster(archive, args.pages)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--mine"]:
        only_mine(Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
    else:
        main()
