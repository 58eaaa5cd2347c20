"""Where on its page a reading's parts stand, so that they can be shown there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from webominer.document import NONE, Document, Tree
from webominer.mining.findings import Findings
from webominer.mining.records.siblings import Span
from webominer.mining.tuples import find_tuples
from webominer.wrappers.applying import Outcome


@dataclass(frozen=True, slots=True)
class Outline:
    """An element to be framed in the inspector, by its `node` in the page's tree.

    `type` is a zone (`header`, `body`, `foot`), `region`, or a tuple type: `product`, `record`, `related`, `list`,
    `form`, `text`, `ad` or `singleton`. `row` is given for the records of the wrapper's table.
    """

    node: int
    type: str
    row: int | None = None


@dataclass(frozen=True, slots=True)
class CellPlace:
    node: int
    row: int
    column: str
    value: str


def outlines(document: Document, findings: Findings, outcome: Outcome | None) -> list[Outline]:
    """The outlines of a page's zones, regions and tuples, the outer ones first."""
    tree, zones = document.tree, document.zones
    parts = {"header": (0, zones.body_start), "body": (zones.body_start, zones.body_stop)}
    parts["foot"] = (zones.body_stop, len(tree))
    found = [Outline(node, zone) for zone, span in parts.items() for node in _elements(tree, [span])]
    listing = findings.listing
    main = listing.main if findings.source == "listing" and not outcome else ()
    related = listing.related if findings.source == "listing" else findings.teasers
    cards = {
        kind: [span for one in some for span in one.card.spans]
        for kind, some in (("product", main), ("related", related))
    }
    records = list(outcome.reading.spans) if outcome else []
    regions = dict.fromkeys(tree.parent[start] for start, _ in records + cards["product"])
    found += [Outline(node, "region") for node in regions if node != NONE]
    places = find_tuples(document, [*records, *cards["product"], *cards["related"]]).places
    found += [Outline(node, kind) for node, kind in places.items() if node not in regions]
    found += [Outline(node, kind) for kind, spans in cards.items() for node in _elements(tree, spans)]
    kind = "product" if outcome and outcome.wrapper.kind == "products" else "record"
    return found + [Outline(node, kind, row) for row, span in enumerate(records) for node in _elements(tree, [span])]


def cell_places(outcome: Outcome) -> list[CellPlace]:
    """Where each shown cell stands. A link's address is left out: nobody can point at it apart from its text."""
    found = []
    for column in outcome.wrapper.shown:
        for row, field in outcome.reading.fields[column.key].items():
            cell = outcome.reading.cells[column.key].get(row)
            if cell and column.part != "url":
                found.append(CellPlace(field.node, row, column.name, cell if isinstance(cell, str) else ""))
    return found


def _elements(tree: Tree, spans: Iterable[Span]) -> Iterator[int]:
    """The largest subtrees that lie wholly within the spans."""
    for node, stop in spans:
        while node < stop:
            is_within = tree.end[node] <= stop
            if is_within:
                yield node
            node = tree.end[node] if is_within else node + 1
