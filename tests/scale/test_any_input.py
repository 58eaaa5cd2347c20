"""Whatever a person may type or edit gives a result or one of our own errors, and never another exception."""

import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import webominer
from tests.support.comparing import found, loaded
from tests.support.crawling import item_page
from tests.support.lists import LAMPS, discography, paper_list, shop_page
from tests.support.stocking import item
from webominer import WebOMinerError
from webominer.crawler import read_config
from webominer.wrappers.wrapper import from_json, to_json

# The examples only read what their fixtures hold, or overwrite it.
sharing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])

TEMPLATES = {
    "products": [shop_page(LAMPS)],
    "records": [paper_list()],
    "nested": [discography()],
    "detail": [item_page(f"{wood} lamp", f"{len(wood)}.50") for wood in ("Oak", "Birch", "Walnut")],
}
WORDS = ["", "text", "money", "link", "image", "url", "price", "name", "detail", "products", "embedded", "li", "(", "²"]
ODD_VALUES = st.sampled_from([None, True, -1, 0, 1, 2, 10**30, 0.5, float("nan"), "\ud800", [], [0], [[]], {}, *WORDS])


def places(value):
    """Each container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.fixture(scope="module", params=TEMPLATES)
def learned(request):
    pages = TEMPLATES[request.param]
    return pages[0], to_json(webominer.learn(*pages))


@given(st.data())
@sharing_fixtures
def test_an_edited_wrapper(learned, data):
    html, text = learned
    edited = json.loads(text)
    spots = list(places(edited))
    for _ in range(data.draw(st.integers(1, 2))):
        (container, key), (other, other_key) = (spots[data.draw(st.integers(0, len(spots) - 1))] for _ in range(2))
        with suppress(LookupError):  # the first edit took it away
            match data.draw(st.sampled_from(["delete", "replace", "copy"])):
                case "delete":
                    del container[key]
                case "replace":
                    container[key] = deepcopy(data.draw(ODD_VALUES))
                case "copy":
                    container[key] = deepcopy(other[other_key])

    with suppress(WebOMinerError):
        wrapper = from_json(json.dumps(edited))
        assert to_json(from_json(to_json(wrapper))) == to_json(wrapper)
        assert wrapper.schema.name
        json.dumps(webominer.extract(html, wrapper=wrapper).to_dict())


def spliced(text, pieces):
    """The text's bytes with up to three stretches replaced."""

    def splice(edits):
        content = text.encode()
        for start, length, piece in edits:
            content = content[:start] + piece + content[start + length :]
        return content

    piece = st.sampled_from([piece.encode() for piece in pieces]) | st.binary(max_size=3)
    return st.lists(st.tuples(st.integers(0, len(text)), st.integers(0, 8), piece), min_size=1, max_size=3).map(splice)


@given(st.data())
@settings(sharing_fixtures, max_examples=20)
def test_a_garbled_wrapper_file(learned, tmp_path, data):
    html, text = learned
    (tmp_path / "wrapper.json").write_bytes(data.draw(spliced(text, ["", '"', "[" * 2000, "9" * 5000, "1e999", "}"])))

    with suppress(WebOMinerError):
        assert webominer.extract(html, wrapper=tmp_path / "wrapper.json").kind


CONFIG = """delay = 2
[[shop]]
name = "Lumo"
start = ["https://lumo.example/de/"]
exclude = "*?preview="
every = "6h"
tax_rate = 19
[[shop]]
urls = "items.txt"
[[shop.rule]]
name = "search"
url = "https://desks.example/find"
"""
CONFIG_PIECES = ["", "\n", '"', "[", "{", "}", "{a}", "${A}", ":99999", "inf", "9" * 5000, "\\u0000", "[" * 2000, "."]


@given(spliced(CONFIG, CONFIG_PIECES))
@settings(sharing_fixtures, max_examples=120)
def test_a_garbled_configuration_file(tmp_path, content):
    (tmp_path / "items.txt").write_text("https://desks.example/item/1\n")
    (tmp_path / "shops.toml").write_bytes(content)

    with suppress(WebOMinerError):
        assert all(site.shop and site.addresses for site in read_config(tmp_path / "shops.toml"))


QUERY_PIECES = [
    *["monitor", "samsung", '17"', "43,2 cm", "1TB", "under", "over", "between", "and", "near", "Windsor", "in stock"],
    *["$", "€", "kr", "200", "1.299", "0", "9" * 40, "1e9", "²", "٣", "½", "<=", "AND", "OR", "NOT", "NEAR(", "name:"],
    *"\"'*^%_\\&|!():;,-\0\ud800",
]
QUERIES = st.builds(
    str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(QUERY_PIECES) | st.text(max_size=4), max_size=6)
)


def test_any_search_query(warehouse):
    stock = [item('Samsung S17D310 17" Monitor', 150), item("Crucial MX500 SSD 1TB", 70, currency="EUR")]
    loaded(warehouse, "here", {2: stock}, region="Windsor")

    @given(QUERIES, st.sampled_from(["text", "text", "brand", "category", "region", "currency"]))
    def ask(typed, field):
        with suppress(WebOMinerError):
            assert {product.name for product in found(warehouse, **{field: typed})} <= {one.name for one in stock}

    ask()
