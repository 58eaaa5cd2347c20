"""Whatever the page, `extract` gives a result or one of our own errors."""

import gc
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webominer
from tests.mining.pages import URL, grid, html
from tests.mining.test_detail import BUY, declared
from tests.mining.test_embedded import item_list, state
from tests.mining.test_listing import LAYOUTS
from tests.mining.test_tuples import PAGE
from webominer.document.limits import MAX_ELEMENTS, MAX_PAGE_BYTES
from webominer.model import InputError

PAGES = [
    PAGE,
    html(grid(14), head=item_list()),
    html(f"<h1>Pan</h1><p><s>9,00 €</s> 7<sup>95</sup> €</p><p>SKU: A-1</p>{BUY}", head=declared()),
    html(f"<script>var data = {state(price={'value': '@.50'})}</script><a href='?page=2'>2</a><b>1</b>"),
    *map(html, LAYOUTS.values()),
]
PIECES = [
    *("<", ">", '"', "'", "{", "[", "]", "\\", "\0", "İ", "²", "٣", "\u202e", "0", ",", ".", "-", "%", "$", "€", "kr"),
    *("</a>", "</ul>", "<table>", "<tr>", "<td>", "<h1>", "<select>", "<sup>", "<del>", "<svg>", "<template>", "<br>"),
    *("<frameset>", "<form>", " hidden ", "http://[", "//[x]/", "9" * 30, "1e999", "null", "\\ud800", "&#xD800;", "℀"),
]
EDITS = st.lists(
    st.tuples(st.integers(0, 5000), st.sampled_from([0, 0, 1, 3, 40, 400]), st.sampled_from(PIECES)), max_size=12
)


@settings(max_examples=300)
@given(st.sampled_from(PAGES), EDITS, st.sampled_from([URL, None]))
def test_mutated_pages(page, edits, url):
    for place, cut, piece in edits:
        place %= len(page)
        page = page[:place] + piece + page[place + cut :]
    try:
        result = webominer.extract(page.encode(), url=url)
    except webominer.WebOMinerError:
        return
    json.dumps(result.to_dict(), ensure_ascii=False, allow_nan=False).encode()
    assert all(product.name and (product.price is None or product.price > 0) for product in result.products)


def test_limits_are_named():
    with pytest.raises(InputError, match="32 MB"):
        webominer.extract(b" " * (MAX_PAGE_BYTES + 1))
    with pytest.raises(InputError, match="300,000 elements"):
        webominer.extract("<br>" * MAX_ELEMENTS)


def test_extracting_loads_no_database_web_browser_or_cluster_library():
    script = "import sys, webominer; webominer.extract('<p>$5'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sqlalchemy", "alembic", "aiohttp", "fastapi", "playwright", "distributed", "pydantic"} & set(loaded)


@pytest.mark.parametrize("is_running", [True, False])
def test_the_garbage_collector_is_left_as_it_was_found_even_after_a_refusal(is_running):
    (gc.enable if is_running else gc.disable)()
    try:
        with pytest.raises(webominer.WebOMinerError):
            webominer.extract("")
        assert gc.isenabled() == is_running
    finally:
        gc.enable()
