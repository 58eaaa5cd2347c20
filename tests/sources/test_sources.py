import gzip
import io
import socket
import subprocess
import sys

import pytest

from tests.support.server import Reply, redirect
from webominer import WebOMinerError
from webominer.sources.documents import read_document

PAGE = "<title>Café</title><a href='/next'>next</a>"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_is_read_packed_or_not(tmp_path, pack):
    (tmp_path / "page").write_bytes(pack(PAGE.encode()))
    document = read_document(str(tmp_path / "page"), url="https://shop.example/a")
    assert (document.title, document.links()[0].url) == ("Café", "https://shop.example/next")


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PAGE.encode())))
    assert read_document("-").title == "Café"


def test_an_address_is_read_where_its_redirects_end_in_the_charset_of_its_header(serve):
    page = Reply("<title>Цена</title>".encode("cp1251"), headers={"Content-Type": "text/html; charset=windows-1251"})
    server = serve({"/old": redirect("/new"), "/new": page})
    document = read_document(f"{server.url}/old")
    assert (document.title, document.url) == ("Цена", f"{server.url}/new")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"", "is empty"), (b"%PDF-1.7", "is a PDF"), (gzip.compress(PAGE.encode())[:-9], "damaged gzip")],
)
def test_a_file_that_is_no_page_is_named(tmp_path, content, complaint):
    (tmp_path / "saved.html").write_bytes(content)
    with pytest.raises(WebOMinerError, match=rf"saved\.html.* {complaint}"):
        read_document(str(tmp_path / "saved.html"))


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("gone.html", "no file gone.html; check the path"),
        (".", "is a folder"),
        ("shop.example/monitors", "write https://shop.example/monitors"),
        ("ftp://shop.example/", "not a web address"),
    ],
)
def test_a_source_that_does_not_exist_gets_its_cure(source, complaint):
    with pytest.raises(WebOMinerError, match=complaint):
        read_document(source)


def test_a_missing_page_and_a_refused_connection_are_told_apart(serve):
    with pytest.raises(WebOMinerError, match="404 Not Found"):
        read_document(serve({}).url)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(WebOMinerError, match="refused the connection"):
            read_document(f"http://127.0.0.1:{unheard.getsockname()[1]}/")


def test_private_addresses_can_be_refused_outright(serve):
    server = serve({"/": PAGE})
    with pytest.raises(WebOMinerError, match="private network address"):
        read_document(server.url, allow_private=False)
    assert server.log == []


def test_a_saved_page_is_rendered_with_the_network_off(chromium, serve, tmp_path):
    server = serve({})
    (tmp_path / "page.html").write_text(
        f"""<img src="/a.png"><link rel="prefetch" href="/b"><iframe src="/c"></iframe><script src="/d.js"></script>
        <script>document.title = "drawn"; fetch("/e"); new WebSocket("ws://{server.host}/f")</script>"""
    )
    assert read_document(str(tmp_path / "page.html"), url=server.url, render=True).title == "drawn"
    assert server.log == []


def test_reading_a_file_loads_no_network_or_database_library(tmp_path):
    (tmp_path / "page.html").write_text("<p>text")
    script = (
        "import sys; from webominer.sources.documents import read_document; read_document('page.html');"
        "print({'aiohttp', 'playwright', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "set()\n"


def test_a_feed_is_not_mined_as_a_page_but_xhtml_is(run, tmp_path):
    (tmp_path / "feed.xml").write_text(
        '<?xml version="1.0"?><offers><offer><name>Lamp</name><price>$10</price></offer></offers>'
    )
    (tmp_path / "page.xhtml").write_text('<?xml version="1.0"?><html><body><p>Hello</p></body></html>')

    assert "give it to load" in run("extract", "feed.xml").err
    assert run("extract", "page.xhtml").code == 0
