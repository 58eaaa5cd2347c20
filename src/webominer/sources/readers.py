"""The kinds of file that can be loaded, and the choice of a file's reader."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from webominer.fetching import warc_reader
from webominer.fetching.blocking import run_blocking
from webominer.fetching.messages import FetchError
from webominer.model import InputError, MissingExtraError
from webominer.sources import sheets
from webominer.sources.catalogues.download import Download, download
from webominer.sources.catalogues.reader import read_table, read_tree, tree_of
from webominer.sources.price_tables import PriceTable
from webominer.sources.saved_pages import SavedPage, read_archived_pages, read_saved_page
from webominer.sources.source import Source
from webominer.sources.streams import TextFile

# A page to mine, prices to store as they are, or a sentence on what could not be read.
Captured = SavedPage | PriceTable | str

_PAGES = (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz")
_CATALOGUES = tuple(f".{name}{packed}" for name in ("xml", "json", "jsonl", "rss", "atom") for packed in ("", ".gz"))
_DOWNLOAD_SECONDS = 1800


def read_source(source: Source) -> Iterator[Captured]:
    """What a file holds, or the catalogue at the source's address."""
    try:
        yield from _read_download(source) if source.address else _read_file(source)
    except (InputError, MissingExtraError, FetchError) as error:
        yield str(error)


def _read_file(source: Source) -> Iterator[Captured]:
    """Archives go by their suffix, and the others by their content: a feed may be saved under any name."""
    name = source.path.name.lower()
    if source.path.is_dir():
        raise InputError(f"{source.name} holds nothing to load; name a folder with pages, archives, tables or feeds.")
    if name.endswith(warc_reader.SUFFIXES):
        return read_archived_pages(source)
    return read_catalogue(source) or read_saved_page(source)


def read_catalogue(source: Source) -> Generator[PriceTable, None, None] | None:
    """The one table of a file that is a price table or a catalogue. None for what can only be a page."""
    name, file = source.path.name.lower(), TextFile(source.path, source.name)
    if tree := tree_of(file, may_be_page=not name.endswith(_CATALOGUES)):
        return read_tree(source, tree)
    is_page = name.endswith(_PAGES) or (file.head.lstrip().startswith("<") and not name.endswith(sheets.SUFFIXES))
    return None if is_page else read_table(source, is_expected=name.endswith(sheets.SUFFIXES))


def download_path(folder: str, address: str) -> Path:
    """Where to keep a download. Only a workbook needs its suffix; any other is tried as a catalogue."""
    suffix = Path(urlsplit(address).path).suffix.lower()
    return Path(folder, "catalogue" + (suffix if suffix in sheets.WORKBOOKS else ".xml"))


def _read_download(source: Source) -> Iterator[Captured]:
    from webominer.fetching.http import HttpClient, Limits  # aiohttp is slow to import

    async def fetch_all(address: str, path: Path) -> Download:
        async with HttpClient([address], Limits(seconds=_DOWNLOAD_SECONDS)) as client:
            return await download(client.fetch, address, path)

    assert source.address
    if "@" in source.address.partition("//")[2].partition("/")[0]:
        raise InputError("Addresses are stored, so one may not hold a password; download the feed and load the file.")
    with TemporaryDirectory() as folder:
        path = download_path(folder, source.address)
        done = run_blocking(fetch_all(source.address, path))
        if not (tables := read_catalogue(replace(source, path=path, currency=done.currency or source.currency))):
            raise InputError(f"{source.address} is a web page, not a catalogue; crawl it, or load a saved copy.")
        yield from tables
        if done.gap:
            yield f"{done.gap}."


def loadable_files(path: Path) -> list[Path]:
    """What can be loaded in a folder, by name, without the `_files` folders that browsers save beside a page.

    XML and JSON count only in a folder that has no pages, beside which they are rather notes or results.
    """
    found = []
    for file in sorted(path.rglob("*")) if path.is_dir() else ():
        *folders, name = file.relative_to(path).parts
        is_aside = any(folder.endswith("_files") or folder[0] == "." for folder in folders) or name[0] in ".~"
        if not is_aside and file.is_file():
            found.append(file)
    suffixes: tuple[str, ...] = (*_PAGES, *warc_reader.SUFFIXES)
    if not any(file.name.lower().endswith(suffixes) for file in found):
        suffixes = _CATALOGUES
    return [file for file in found if file.name.lower().endswith(suffixes + sheets.SUFFIXES)] or [path]
