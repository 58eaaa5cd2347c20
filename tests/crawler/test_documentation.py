import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.command import missing
from webominer.crawler import Site, read_config
from webominer.demo.catalogue import MONITORS
from webominer.fetching.rules import Rule

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_reference_names_every_key_and_its_examples_are_valid(tmp_path):
    reference = (DOCS / "shops-toml.md").read_text(encoding="utf-8")
    assert [key for key in Site.model_fields | Rule.model_fields if f"`{key}`" not in reference] == []
    for example in examples("shops-toml.md", "toml"):
        (tmp_path / "shops.toml").write_text(example, encoding="utf-8")
        assert read_config(tmp_path / "shops.toml")


def test_the_scrapy_recipe_mines_a_whole_list(shops, tmp_path):
    if not find_spec("scrapy"):
        missing("Scrapy is not installed")
    shop = shops[0]
    (tmp_path / "products.py").write_text(examples("crawling.md", "python")[-1], encoding="utf-8")
    start = shop.url + shop.list_path(MONITORS).lstrip("/")
    spider = [
        "runspider",
        "products.py",
        "-a",
        f"start={start}",
        "-O",
        "products.jsonl",
        "-s",
        "TELNETCONSOLE_ENABLED=0",
    ]
    subprocess.run([sys.executable, "-m", "scrapy", *spider, "--nolog"], cwd=tmp_path, check=True)
    mined = map(json.loads, (tmp_path / "products.jsonl").read_text(encoding="utf-8").splitlines())
    assert {product["name"]: product["price"] for product in mined} == {
        listing.name: str(listing.price) for listing in shop.listings.values() if listing.item.category == MONITORS
    }


def test_the_systemd_unit_is_valid(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    manual = (Path(__file__).parents[2] / "docs/shops-toml.md").read_text(encoding="utf-8")
    unit = manual.partition("```ini\n")[2].partition("```")[0]
    path = tmp_path / "webominer.service"
    path.write_text(unit.replace("/opt/webominer/.venv/bin/webominer", sys.executable))

    done = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True, check=False)

    assert (done.returncode, "webominer.service" in done.stderr) == (0, False), done.stderr
