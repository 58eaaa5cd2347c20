import json
import struct

import pytest

from tests.support.server import Reply

CARDS = "".join(f"<li><h3>Lamp {number}</h3><p>${number}9</p></li>" for number in range(1, 5))
PAGE = f"<!doctype html><header>Shop</header><main><ul>{CARDS}</ul></main><footer>Imprint</footer>"


def texts(block):
    return [text for child in block["children"] for text in texts(child)] or [block["text"]]


def test_a_live_page_is_measured_with_its_stylesheet(run, chromium, serve):
    css = Reply("body { display: flex; flex-direction: column-reverse }", headers={"Content-Type": "text/css"})
    shop = serve({"/": PAGE + '<link rel="stylesheet" href="/s.css">', "/s.css": css})
    found = json.loads(run("segment", shop.url, "--example", "Lamp 2").out)
    assert found["method"] == "layout"
    assert (texts(found["root"])[0], texts(found["root"])[-1]) == ("Imprint", "Shop")
    assert [record["text"] for record in found["data_region"]["records"]][-1] == "Lamp 4\n$49"


def test_a_saved_page_is_drawn_with_the_network_off(run, chromium, serve, tmp_path):
    shop = serve({})
    page = f'{PAGE}<img src="{shop.url}/a.png"><div style="height: 2000px"></div>'
    assert run("segment", "-", "-o", "blocks.png", stdin=page.encode()).code == 0
    width, height = struct.unpack(">II", (tmp_path / "blocks.png").read_bytes()[16:24])
    assert (width, height > 2000, shop.log) == (1366, True, [])


def test_without_a_browser_it_goes_by_the_dom_and_says_so(run, monkeypatch):
    monkeypatch.setenv("WEBOMINER_CHROMIUM", "no-such-browser")
    result = run("segment", "-", stdin=PAGE.encode())
    found = json.loads(result.out)
    assert "segmented by its DOM" in result.err
    assert (found["method"], found["root"]["box"]) == ("dom", None)
    assert [child["tag"] for child in found["root"]["children"]] == ["header", "main", "footer"]
    assert run("segment", "-", "-o", "blocks.png", stdin=PAGE.encode()).code == 1


def test_a_page_that_stays_blank_is_segmented_by_its_dom(run, chromium):
    result = run("segment", "-", stdin=f"<style>body > * {{ opacity: 0 }}</style>{PAGE}".encode())
    assert "drew no text" in result.err
    assert texts(json.loads(result.out)["root"])[0] == "Shop"


@pytest.mark.parametrize("options", [["-o", "blocks.jpg"], ["--no-browser", "-o", "a.png"], ["--granularity", "11"]])
def test_wrong_usage(run, options):
    assert run("segment", "-", *options, stdin=PAGE.encode()).code == 2


def test_very_deep_markup_is_segmented(run):
    result = run("segment", "-", "--no-browser", "--granularity", "10", stdin=b"<div><p>a</p><hr>" * 2000)
    assert "".join(texts(json.loads(result.out)["root"])).count("a") == 2000
