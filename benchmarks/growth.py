"""How time and memory grow when a page is ten times larger, and what hostile input does under a memory cap.

    python benchmarks/growth.py [SHAPE…] [--rounds N]

Time is CPU time, the best of the rounds, with start-up left out. Memory is what `extract` adds to the peak of a new
process. In line with the input, both grow about 10 times. Each hostile input goes to the command line in a process with
2 GB of address space, and is timed on the wall clock with start-up included. It needs Linux.
"""

import argparse
import gc
import gzip
import json
import multiprocessing
import re
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import webominer
from tests.support.archives import record
from tests.support.crawling import goods, html_page, list_page
from tests.support.server import Reply, serving

URL = "https://shop.example/goods"
MEMORY_CAP = 2 * 2**30
BOMB_BYTES = 2**30
SHELF = list_page(goods("lamp", 20))


def table(rows: int) -> str:
    cells = (
        f'<td><a href="/paper/{n}">On widget number {n}</a><td>{1950 + n % 70}<td>Volume {n % 9}' for n in range(rows)
    )
    return html_page("Papers", "<table><tr><th>Title<th>Year<th>Volume<tr>" + "<tr>".join(cells) + "</table>")


def article(paragraphs: int) -> str:
    text = "<p>Part {0} tells how the lamp was made, and <a href='/{0}'>why it has lasted</a> for so many years.</p>"
    return html_page("Lamps", "".join(map(text.format, range(paragraphs))))


def embedded(products: int) -> str:
    items = [{"name": name, "price": price, "url": f"/{price}"} for name, price in goods("lamp", products).items()]
    return html_page("Lamps", f'<script type="application/json">{json.dumps({"products": items})}</script>')


def in_every_card(old: str, new: Callable[[int], str]) -> Callable[[int], str]:
    return lambda size: SHELF.replace(old, new(size))


# Each shape's page of a given size, and the smaller of the two sizes.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "products": (lambda size: list_page(goods("lamp", size)), 1000),
    "table-rows": (table, 1000),
    "paragraphs": (article, 1000),
    "embedded-products": (embedded, 1000),
    "nested-tags": (lambda size: "<div>" * size + SHELF, 4000),
    "nested-prices": (lambda size: '<div><a href="/lamp">Oak lamp</a> $12.50' * size, 1000),
    "deep-cards": (in_every_card("<h3>", lambda size: "<div><span>" * size + "<h3>"), 24),
    "digit-runs": (in_every_card("<p>$", lambda size: "<p>$" + "7" * size + " $"), 10_000),
    "digit-groups": (in_every_card("<p>$", lambda size: "<p>" + "1,234 " * size + "$"), 1000),
    "long-names": (in_every_card("<h3>", lambda size: "<h3>" + "fine lamp " * size), 1000),
    "long-classes": (in_every_card("<li>", lambda size: f'<li class="{"card-x " * size}">'), 2000),
    "long-links": (in_every_card("/item/", lambda size: "/shelf" * size + "/item/"), 2000),
    "long-srcsets": (in_every_card("<img ", lambda size: f'<img srcset="{"/a.png 2x, " * size}" '), 1000),
    "many-attributes": (
        in_every_card("<li>", lambda size: f"<li {' '.join(f'data-a{n}=1' for n in range(size))}>"),
        500,
    ),
}
CALLS = {"extract": webominer.extract, "learn": webominer.learn, "main_content": webominer.main_content}


def attempt(call: Callable[..., object], html: str) -> None:
    with suppress(webominer.WebOMinerError):  # such as that there is no list to learn from
        call(html, url=URL)


def seconds(call: Callable[..., object], html: str) -> float:
    gc.collect()
    started = time.process_time()
    attempt(call, html)
    return time.process_time() - started


def added_megabytes(html: str) -> float:
    def peak() -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024

    attempt(webominer.extract, SHELF)
    before = peak()
    attempt(webominer.extract, html)
    return peak() - before


def show_growth(shapes: list[str], rounds: int) -> None:
    for call in CALLS.values():
        attempt(call, SHELF)
    print(f"{'ten times the':18}" + "".join(f"{name:>22}" for name in CALLS) + f"{'memory':>20}")
    for name in shapes:
        page_of, size = SHAPES[name]
        pages = page_of(size), page_of(10 * size)
        line = f"{name:18}"
        for call in CALLS.values():
            times = [[seconds(call, page) for page in pages] for _ in range(rounds)]
            small, large = map(min, zip(*times, strict=True))
            line += f"{large / small:10.1f}× ({large:6.2f} s)"
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
            small, large = fresh.map(added_megabytes, pages, chunksize=1)
        print(f"{line}{small:10.0f} → {large:4.0f} MB", flush=True)


def bomb(before: bytes) -> bytes:
    packer = zlib.compressobj(wbits=31)
    megabyte = b" " * 2**20
    return b"".join([packer.compress(before), *(packer.compress(megabyte) for _ in range(2**10)), packer.flush()])


def hostile_commands(folder: Path) -> Iterator[tuple[str, list[str | Path]]]:
    packed = bomb(b"<html>")
    encoded = {"Content-Encoding": "gzip"}
    swollen = record(URL, "", fields={"Content-Length": BOMB_BYTES}).removesuffix(b"\r\n\r\n")
    files = {
        "100,000 nested tags": ("extract", "nested.html", ("<div>" * 100_000 + SHELF).encode()),
        "100,000 nested tables": ("extract", "tables.html", b"<table>" + b"<td><table>" * 50_000),
        "100,000 nested formatting tags": ("extract", "bold.html", b"<b><i><a href=x>lamp" * 33_334),
        "100,000 nested blocks with links": ("extract", "links.html", b"<div><a href=x>lamp</a>" * 100_000),
        "JSON 100,000 deep": ("extract", "deep.html", b'<script type="application/ld+json">' + b"[" * 100_000),
        "1 GB gzip bomb as a file": ("extract", "bomb.html.gz", packed),
        "… as a body in a WARC file": ("load", "body.warc.gz", gzip.compress(record(URL, packed, headers=encoded))),
        "… as a WARC record": ("load", "record.warc.gz", bomb(swollen)),
    }
    for title, (command, name, content) in files.items():
        (folder / name).write_bytes(content)
        yield title, [command, name]
    with serving({"/": Reply(packed, headers=encoded)}) as server:
        yield "… as an HTTP response", ["extract", f"{server.url}/"]


def show_hostile_input() -> None:
    print(f"\nWith {MEMORY_CAP >> 30} GB of address space")
    capped = f"import resource; resource.setrlimit({resource.RLIMIT_AS}, ({MEMORY_CAP},) * 2); "
    program = [sys.executable, "-c", capped + "from webominer.cli import main; main()"]
    with tempfile.TemporaryDirectory() as folder:
        for title, arguments in hostile_commands(Path(folder)):
            started = time.monotonic()
            ended = subprocess.run([*program, *arguments], cwd=folder, capture_output=True, text=True, check=False)
            refusal = next((line for line in ended.stderr.splitlines() if line.startswith("Error: ")), None)
            outcome = "a result" if ended.returncode == 0 else refusal or f"CRASHED: {ended.stderr[-200:]}"
            print(f"{title:34}{time.monotonic() - started:5.1f} s  {outcome}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)}, or hostile")
    parser.add_argument("--rounds", type=int, default=3, metavar="N")
    args = parser.parse_args()
    chosen = args.shapes or [*SHAPES, "hostile"]
    for unknown in set(chosen) - {*SHAPES, "hostile"}:
        parser.error(f"there is no shape {unknown!r}")
    if shapes := [name for name in SHAPES if name in chosen]:
        show_growth(shapes, args.rounds)
    if "hostile" in chosen:
        show_hostile_input()


if __name__ == "__main__":
    main()
