import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parents[1] / "support" / "oscar_shop.py"
MONDAY = {
    "Harbour Espresso Beans": ["13.50", 9],
    "Harbour Filter Papers": ["4.20", 30],
    "Larch Hand Grinder": ["54.00", 2],
    "Larch Milk Frother": ["18.90", 0],
    "Tern Pouring Kettle": ["39.95", 5],
    "Tern Stovetop Pot": {"3 Cup": ["24.99", 4], "6 Cup": ["31.99", 4], "9 Cup": ["44.99", 1]},
    "Wren Glass Press": {"350 ml": ["19.99", 3], "1 l": ["33.99", 2]},
}
TUESDAY = {name: terms for name, terms in MONDAY.items() if name != "Harbour Filter Papers"} | {
    "Larch Hand Grinder": ["49.00", 2],
    "Tern Stovetop Pot": {"3 Cup": ["24.99", 4], "6 Cup": ["31.99", 0], "9 Cup": ["47.50", 1]},
}


@pytest.fixture
def stock(tmp_path, monkeypatch):
    """`stock(goods)` fills the shop, and returns its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, PROGRAM, tmp_path], text=True, **pipes) as shop:
        url = shop.stdout.readline().strip()

        def fill(goods):
            print(json.dumps(goods), file=shop.stdin, flush=True)
            assert shop.stdout.readline() == "stocked\n"
            return url

        yield fill


def offers_of(goods):
    rows = {}
    for name, terms in goods.items():
        for variant, (price, units) in terms.items() if isinstance(terms, dict) else [("", terms)]:
            rows[f"{name} {variant}".strip()] = (price, "InStock" if units else "OutOfStock")
    return rows


def test_each_variant_of_a_real_oscar_shop_is_an_offer_with_its_own_history(stock, crawler, run):
    for goods in (MONDAY, TUESDAY):
        start = datetime.now(UTC).isoformat()
        report = crawler(stock(goods), details=True)
        found = [(one["name"], (one["price"], one["availability"])) for one in crawler.export() if not one["gone_at"]]
        assert sorted(found) == sorted(offers_of(goods).items())
        assert report.audit.agreed == report.audit.checked > 0
    changes = json.loads(run("changes", "--since", start, "--format", "json", "--db", crawler.db).out)
    assert sorted((change["kind"], change["name"]) for change in changes) == [
        ("gone", "Harbour Filter Papers"),
        ("out_of_stock", "Tern Stovetop Pot 6 Cup"),
        ("price_drop", "Larch Hand Grinder"),
        ("price_rise", "Tern Stovetop Pot 9 Cup"),
    ]
