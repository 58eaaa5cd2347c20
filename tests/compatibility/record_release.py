"""Record what the importable WebOMiner offers and stores, for later releases to be tested against.

Run it from the project's root with a release's `src` first on PYTHONPATH:

    python -m tests.compatibility.record_release FOLDER
"""

import gzip
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.compatibility.surface import QUESTIONS, command_options, openapi
from tests.support import lists
from tests.support.databases import PostgresServer, server_programs
from webominer.demo import running_shops

PRICES = """date,shop,name,price,currency,gtin,availability
2025-01-01,North,Acme Iris Lamp,49.00,EUR,4006381333931,in stock
2025-02-01,North,Acme Iris Lamp,39.00,EUR,4006381333931,in stock
2025-03-01,North,Acme Iris Lamp,39.00,EUR,4006381333931,out of stock
2025-01-01,South,Iris Lamp by Acme,45.50,EUR,4006381333931,in stock
2025-01-01,North,Garden Hose 20 m,19.90,EUR,,
2025-01-01,South,Green Watering Tube,21.00,EUR,,
2025-01-01,North,Oak Stool,80.00,EUR,,
2025-01-01,South,Oak Stool,95.00,EUR,,
"""
LAMPS = "https://lamps.example/all"


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "webominer", *map(str, arguments)], check=True, stdout=subprocess.PIPE
    ).stdout


def fill(db, shop):
    def run(*arguments):
        return command(*arguments, "--db", db)

    Path("prices.csv").write_text(PRICES)
    Path("papers.html").write_text(lists.paper_list())
    run("load", "prices.csv")
    run("load", "papers.html", "--url", "https://papers.example/search", "--at", "2025-01-05")
    for day, changed in enumerate(({}, {"Clip lamp": "11.00"}, {"Clip lamp": "11.00", "Brass desk lamp": "0.49"}), 1):
        Path("lamps.html").write_text(lists.shop_page(lists.LAMPS | changed))
        run("load", "lamps.html", "--url", LAMPS, "--at", f"2025-04-0{day}")
    run("crawl", shop.url, "--delay", "0", "--max-pages", "5")
    run("shop", "set", "North", "--tax-included", "--tax-rate", "19", "--region", "Leeds", "--every", "7d")
    run("merge", "Garden Hose", "Watering Tube")
    offers = json.loads(run("export", "offers", "-f", "json"))
    run("split", next(row["offer_id"] for row in offers if (row["shop"], row["name"]) == ("South", "Oak Stool")))
    run("watch", "add", "Iris Lamp", "--below", "30", "--new-low", "--currency", "EUR")
    run("notify", "digest", "json://127.0.0.1:9/digest")
    run("wrapper", "pin", "lamps.example")
    return {question: json.loads(run(*question.split(), "-f", "json")) for question in QUESTIONS}


def record(folder):
    def save(name, content):
        content = content if isinstance(content, bytes) else json.dumps(content, indent=1).encode()
        (folder / name).write_bytes(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)

    save("commands.json.gz", command_options())
    save("openapi.json.gz", openapi())
    Path("books.html").write_text(lists.book_list())
    save("wrapper.json", command("learn", "books.html", "-o", "-"))
    Path("books.html").write_text(lists.book_list(lists.OTHER_BOOKS))
    save("wrapper-rows.csv", command("extract", "books.html", "--wrapper", folder / "wrapper.json", "-f", "csv"))
    server = PostgresServer(server_programs())
    try:
        with running_shops() as (shop, *_):
            save("sqlite-answers.json.gz", fill("old.db", shop))
            save("postgresql-answers.json.gz", fill(url := server.new_database(), shop))
        dump = subprocess.check_output([server_programs() / "pg_dump", "--no-owner", url])
        save("postgresql.sql.gz", re.sub(rb"(?m)^\\(un)?restrict .*", b"", dump))  # which an older psql lacks
    finally:
        server.stop()
    with closing(sqlite3.connect("old.db")) as connection:
        connection.execute("VACUUM INTO 'compact.db'")
    save("sqlite.gz", Path("compact.db").read_bytes())


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch, chdir(scratch):
        record(target)
