import csv
import gzip
import hashlib
import shutil
import subprocess
from base64 import b16encode, b32encode, b64encode
from binascii import hexlify
from pathlib import Path

import pytest

from tests.support.archives import record, write_archive
from tests.support.command import missing
from tests.support.compression import CODINGS
from tests.support.crawling import goods, home_page, list_page
from tests.support.server import Reply
from webominer.document.limits import MAX_PAGE_BYTES
from webominer.fetching.warc_reader import ArchivedPage, Damage, read_archive

URL = "https://lumo.example/lamps"
PAGE = list_page(goods("lamp"))


def exported(run, what, *options):
    return list(csv.DictReader(run("export", what, *options).out.splitlines()))


def read(path):
    found = list(read_archive(path, MAX_PAGE_BYTES))
    pages = [(one.response.url, one.response.body) for one in found if isinstance(one, ArchivedPage)]
    return pages, [one.fault for one in found if isinstance(one, Damage)]


@pytest.mark.parametrize("name", ["shop.warc", "shop.warc.gz", "saved/SHOP.WARC"])
def test_each_page_keeps_its_capture_time_and_other_records_are_passed_over(run, name):
    Path("saved").mkdir()
    cheaper = list_page(goods("lamp") | {"Walnut lamp 1": "11.00"})
    records = [
        record(URL, cheaper, at="2025-03-08T10:00:00.5Z"),
        record(URL, "", fields={"WARC-Type": "request"}),
        record(URL, PAGE),
        record(URL, list_page(goods("desk")), status="404 Not Found"),
        record(f"{URL}.png", b"\x89PNG", headers={"Content-Type": "image/png"}),
    ]
    write_archive(name, records)

    result = run("load", Path(name).parts[0], "--at", "2020-01-01")

    assert result.code == 0
    assert "mined: 2, of which 2 had products" in result.err
    assert len(exported(run, "offers", "--shop", "lumo.example")) == 4
    history = [(row["price"], row["valid_from"][:19]) for row in exported(run, "history") if "1" in row["name"]]
    assert history == [("13.50", "2025-03-01T09:00:00"), ("11.00", "2025-03-08T10:00:00")]


@pytest.mark.parametrize("packing", [[], ["--no-warc-compression"]])
def test_what_wget_writes(run, serve, packing):
    if not shutil.which("wget"):
        missing("wget is not installed")
    packed = gzip.compress(list_page(goods("crème jug")).encode("latin-1"))

    def chunked(socket):
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=latin-1\r\nContent-Encoding: gzip\r\n"
        socket.sendall(head + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed))

    site = serve({"/": home_page("/lamps", "/jugs"), "/lamps": PAGE, "/jugs": lambda _: chunked})
    subprocess.run(["wget", "-q", "-r", "-l1", "--no-proxy", "--warc-file=shop", *packing, site.url], check=False)

    assert run("load", *Path().glob("shop.warc*")).code == 0
    assert {row["name"] for row in exported(run, "offers")} == {*goods("lamp"), *goods("crème jug")}


def test_a_crawls_own_archive_is_mined_again_without_doubling(run, serve):
    site = serve({"/": Reply(PAGE)})
    Path("shops.toml").write_text(f'[[shop]]\nname = "Lumo & Söhne"\nstart = "{site.url}/"\ndelay = 0\n')
    run("crawl", "--warc", "night.warc.gz")
    history = exported(run, "history")

    assert [run("load", "night.warc.gz", *db).code for db in ([], ["--db", "other.db"])] == [0, 0]
    assert len(history) == 4
    assert exported(run, "history") == exported(run, "history", "--db", "other.db") == history


@pytest.mark.parametrize("packed", [False, True])
def test_a_changed_byte_anywhere_costs_at_most_its_record_and_never_alters_a_page(tmp_path, packed):
    whole = [(f"{URL}/{n}", f"<p>Page {n} costs $1{n}.00</p>".encode()) for n in range(4)]
    parts = [record(*page, digest=not packed) for page in whole]
    parts = [gzip.compress(part, mtime=0) for part in parts] if packed else parts
    path = tmp_path / "shop.warc"
    for hit in (0, 2, 3):
        for position in range(len(parts[hit])):
            changed = bytearray(parts[hit])
            changed[position] ^= 0x15
            path.write_bytes(b"".join([*parts[:hit], changed, *parts[hit + 1 :]]))

            pages, faults = read(path)

            bodies = [body for _, body in pages]
            assert bodies in ([body for _, body in whole], [body for _, body in whole[:hit] + whole[hit + 1 :]])
            assert faults or len(pages) == 4 or not packed  # nothing covers a plain record's own fields


@pytest.mark.parametrize("name", ["shop.warc", "shop.warc.gz"])
@pytest.mark.parametrize("goes_on", [False, True])
def test_a_record_cut_anywhere_is_reported(tmp_path, name, goes_on):
    path = tmp_path / name
    first, cut, last = (write_archive(path, [record(f"{URL}/{n}", PAGE)]).read_bytes() for n in range(3))
    for kept in range(22, len(cut) - 4, 7):
        path.write_bytes(first + cut[:kept] + last * goes_on)

        pages, faults = read(path)

        assert (pages, len(faults)) == ([(f"{URL}/{n}", PAGE.encode()) for n in (0, 2)[: 1 + goes_on]], 1), kept


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_a_compressed_body_is_read_whole_or_reported(tmp_path, coding, compress):
    packed = compress(PAGE.encode())
    records = [record(URL, body, headers={"Content-Encoding": coding}) for body in (packed, packed[:-20])]

    pages, faults = read(write_archive(tmp_path / "shop.warc", records))

    assert (pages, faults) == ([(URL, PAGE.encode())], ["has a body that cannot be unpacked"])


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd"])
@pytest.mark.parametrize("framing", [{"Transfer-Encoding": "chunked"}, {"Content-Length": 300}])
def test_a_body_stored_decoded_under_its_original_headers(tmp_path, coding, framing):
    records = [record(URL, PAGE, headers={"Content-Encoding": coding, **framing})]

    assert read(write_archive(tmp_path / "shop.warc", records)) == ([(URL, PAGE.encode())], [])


@pytest.mark.parametrize("interim", ["100 Continue", "100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>"])
def test_the_response_after_an_interim_one(tmp_path, interim):
    records = [record(URL, PAGE, status=f"{interim}\r\n\r\nHTTP/1.1 200 OK", digest=True)]

    assert read(write_archive(tmp_path / "shop.warc", records)) == ([(URL, PAGE.encode())], [])


@pytest.mark.parametrize(
    "spell", [b32encode, lambda raw: b32encode(raw).lower().rstrip(b"="), b16encode, b64encode, hexlify]
)
def test_a_digest_in_any_spelling_is_checked(tmp_path, spell):
    fields = {"WARC-Payload-Digest": "SHA-256:" + spell(hashlib.sha256(PAGE.encode()).digest()).decode()}
    records = [record(URL, body, fields=fields) for body in (PAGE, PAGE.replace("13.50", "93.50"))]

    pages, faults = read(write_archive(tmp_path / "shop.warc", records))

    assert (pages, faults) == ([(URL, PAGE.encode())], ["does not match its checksum"])


def test_a_crawl_does_not_append_its_archive_to_another_kind_of_file(run, serve):
    Path("notes.txt").write_text("Mine")

    assert "not a WARC file" in run("crawl", serve({}).url, "--warc", "notes.txt").err
    assert Path("notes.txt").read_text() == "Mine"


def test_an_archive_gzipped_as_a_whole(tmp_path):
    path = tmp_path / "shop.warc.gz"
    path.write_bytes(gzip.compress(b"".join(record(f"{URL}/{n}", PAGE) for n in range(200))))

    assert read(path) == ([(f"{URL}/{n}", PAGE.encode()) for n in range(200)], [])


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (lambda: record(URL, PAGE, at="soon"), "when it was captured"),
        (lambda: record(URL, PAGE, fields={"WARC-Truncated": "length"}), "only the beginning"),
        (lambda: record(URL, PAGE, headers={"Content-Length": 99999}), "only the beginning"),
        (lambda: record(URL, "9\r\n<p>$15", headers={"Transfer-Encoding": "chunked"}), "cannot be unpacked"),
        (lambda: record(URL, gzip.compress(PAGE.encode())[:-30], headers={"Content-Encoding": "gzip"}), "unpacked"),
        (lambda: record(URL, PAGE, digest=True).replace(b"13.50", b"93.50"), "checksum"),
        (lambda: record("https://[lumo/", PAGE), "malformed"),
        (lambda: record(URL, b"%PDF-1.7"), "a PDF"),
        (lambda: record(URL, b" " * (MAX_PAGE_BYTES + 1)), "over 32 MB"),
        (
            lambda: record(URL, gzip.compress(b" " * (MAX_PAGE_BYTES + 1)), headers={"Content-Encoding": "gzip"}),
            "32 MB",
        ),
    ],
)
def test_a_bad_record_is_named_and_the_rest_is_loaded(run, sqlite_db, bad, complaint):
    write_archive("shop.warc", [bad(), record("https://desks.example/", list_page(goods("desk")))])

    result = run("load", "shop.warc", "--db", sqlite_db)

    [error] = [line for line in result.err.splitlines() if line.startswith("Error: shop.warc, byte 0")]
    assert (result.code, complaint in error) == (3, True), error
    assert {row["shop"] for row in exported(run, "offers", "--db", sqlite_db)} == {"desks.example"}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is not a WARC file"),
        (PAGE.encode(), "is not a WARC file"),
        (None, "cannot be read"),
        (record(URL, "", status="301 Moved"), "holds no web pages"),
    ],
    ids=["empty", "page", "absent", "redirect"],
)
def test_a_bad_archive_gets_one_sentence_and_leaves_no_warehouse(run, content, complaint):
    if content is not None:
        Path("shop.warc").write_bytes(content)

    result = run("load", "shop.warc")

    assert (result.code, result.err.count("\n"), complaint in result.err) == (1, 1, True)
    assert not Path("webominer.db").exists()
