"""The kinds of file that can be loaded, and the choice of a file's reader."""

from collections.abc import Callable, Iterator
from pathlib import Path

from webominer.fetching import warc_reader
from webominer.model import InputError, MissingExtraError
from webominer.sources import sheets
from webominer.sources.price_tables import PriceTable, read_price_table
from webominer.sources.saved_pages import SavedPage, read_archived_pages, read_saved_page
from webominer.sources.source import Source

# A page to mine, prices to store as they are, or a sentence on what could not be read.
Captured = SavedPage | PriceTable | str
_READERS: dict[tuple[str, ...], Callable[[Source], Iterator[Captured]]] = {
    (".html", ".htm", ".xhtml", ".html.gz", ".htm.gz"): read_saved_page,
    warc_reader.SUFFIXES: read_archived_pages,
    sheets.SUFFIXES: read_price_table,
}


def read_source(source: Source) -> Iterator[Captured]:
    """What the file holds. One with an unknown suffix is tried as a page."""
    path = source.path
    if path.is_dir():
        yield f"{path} holds nothing to load; name a folder with .html, .warc, .csv or .xlsx files."
    elif str(path).startswith(("http:/", "https:/")):
        yield "A web address cannot be loaded; crawl it, or save the page and load the file."
    else:
        reader = next((_READERS[ends] for ends in _READERS if path.name.lower().endswith(ends)), read_saved_page)
        try:
            yield from reader(source)
        except (InputError, MissingExtraError) as error:
            yield str(error)


def loadable_files(path: Path) -> list[Path]:
    """What can be loaded in a folder, by name, without the `_files` folders that browsers save beside a page."""
    found = []
    for file in sorted(path.rglob("*")) if path.is_dir() else ():
        *folders, name = file.relative_to(path).parts
        is_aside = any(folder.endswith("_files") or folder[0] == "." for folder in folders) or name[0] in ".~"
        if not is_aside and any(map(name.lower().endswith, _READERS)) and file.is_file():
            found.append(file)
    return found or [path]
