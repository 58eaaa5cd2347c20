"""WARC files written by hand, and everything that a warehouse holds."""

import gzip
import hashlib
from base64 import b32encode
from pathlib import Path

from sqlalchemy import MetaData, select

from tests.support.crawling import goods, list_page
from webominer.warehouse import Warehouse


def record(url, body, *, at="2025-03-01T09:00:00Z", status="200 OK", headers=(), fields=(), digest=False):
    body = body.encode() if isinstance(body, str) else body
    head = "".join(f"{name}: {value}\r\n" for name, value in {"Content-Type": "text/html", **dict(headers)}.items())
    block = f"HTTP/1.1 {status}\r\n{head}\r\n".encode() + body
    named = {
        "WARC-Type": "response",
        "WARC-Date": at,
        "WARC-Target-URI": url,
        "Content-Type": "application/http;msgtype=response",
        "Content-Length": len(block),
        **({"WARC-Block-Digest": "sha1:" + b32encode(hashlib.sha1(block).digest()).decode()} if digest else {}),
        **dict(fields),
    }
    return ("WARC/1.0\r\n" + "".join(f"{k}: {v}\r\n" for k, v in named.items()) + "\r\n").encode() + block + b"\r\n\r\n"


def write_archive(path, records):
    path = Path(path)
    path.write_bytes(b"".join(gzip.compress(one, mtime=0) if path.suffix == ".gz" else one for one in records))
    return path


def papers_page(first, with_venue):
    rows = "".join(
        f'<li><a href="/paper/{n}">On the theory of widget number {n}</a> <span>{2000 + n % 20}</span>'
        + (f"<p><i>Journal of Parts {n}</i></p>" if with_venue else "")
        + "</li>"
        for n in range(first, first + 8)
    )
    return f'<html lang="en"><title>Papers</title><main><h1>Papers</h1><ul>{rows}</ul></main>'


def season(days):
    """Two shops and a library, day by day. Midway, one shop is redesigned and the library shows a further field."""
    for day in range(days):
        at, is_late = f"2025-03-{1 + day // 24:02}T{day % 24:02}:00:00Z", day >= days // 2
        lamps = list_page(goods("lamp", 6) | {"Oak lamp 5": f"{30 + day % 4}.00"})
        lamps = lamps.replace("li>", "article>").replace("h3>", "h2>") if is_late else lamps
        yield record("https://lumo.example/lamps", lamps, at=at)
        yield record(f"https://desks.example/{'abcde'[day % 5]}", list_page(goods("desk", 5, 5 * (day % 5))), at=at)
        yield record(f"https://library.example/papers/{day}", papers_page(8 * day, is_late), at=at)


def contents(db):
    """Every row of every table, but for the times at which they were written."""
    clocked = {"started_at", "ended_at", "created_at", "made_at"}
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        found = MetaData()
        found.reflect(connection)
        return {
            name: sorted(map(repr, connection.execute(select(*(c for c in table.c if c.name not in clocked)))))
            for name, table in found.tables.items()
            if "search" not in name
        }
