"""Teaching a wrapper by pointing at a value on its page."""

from dataclasses import replace

from webominer.document import Document
from webominer.model import UsageError
from webominer.wrappers.applying import read
from webominer.wrappers.editing import checked_name, rename
from webominer.wrappers.learning import learn
from webominer.wrappers.profiles import texts_in
from webominer.wrappers.reading import Extraction
from webominer.wrappers.wrapper import Wrapper


def point_at(wrapper: Wrapper | None, document: Document, node: int, name: str, value: str) -> Wrapper:
    """Make `value`, which the page shows at `node`, an example of the column `name`.

    A column that already reads it takes the name. Any other value has the list learned again, from it and the columns
    that the user has named; a value outside the wrapper's records begins a wrapper for the list that it is in.
    """
    name, value = checked_name(name), " ".join(value.split())
    if not 0 <= node < len(document.tree):
        raise UsageError(f"The page has no node {node}; click the value again.")
    reading = read(wrapper, document)[0] if wrapper else None
    rows = [row for row, (start, stop) in enumerate(reading.spans if reading else ()) if start <= node < stop]
    if not (wrapper and reading and rows):
        return learn([document], [{name: value}])
    if known := _column_showing(wrapper, reading, rows[0], node, value):
        shown = (replace(column, hidden=False) if column.name == known else column for column in wrapper.columns)
        return rename(replace(wrapper, columns=tuple(shown)), known, name, document)
    learned = learn([document], [_named_values(wrapper, reading, rows[0]) | {name: value}])
    dropped = {column.key for column in wrapper.columns if column.hidden}
    columns = (replace(column, hidden=column.key in dropped and not column.named) for column in learned.columns)
    return replace(learned, columns=tuple(columns))


def _column_showing(wrapper: Wrapper, reading: Extraction, row: int, node: int, value: str) -> str | None:
    """Of several columns with this value in this record, the one that stands nearest before the node."""
    places = {
        column.name: reading.fields[column.key][row].node
        for column in wrapper.columns
        if row in reading.fields[column.key] and value in texts_in(reading.cells[column.key].get(row))
    }
    return min(places, key=lambda name: (places[name] > node, abs(node - places[name])), default=None)


def _named_values(wrapper: Wrapper, reading: Extraction, row: int) -> dict[str, str]:
    cells = {column.name: reading.cells[column.key].get(row) for column in wrapper.shown if column.named}
    return {name: text for name, cell in cells.items() if (text := next(iter(texts_in(cell)), None))}
