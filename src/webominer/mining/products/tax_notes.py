"""Where a page says that prices are with or without tax."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from webominer.document import NONE, Document, facts
from webominer.mining.products import labels
from webominer.vocabulary.price_labels import TAX_NAMES

_TAX_NAME = re.compile("|".join(TAX_NAMES.split()))
_LEAD, _TAIL = 60, 24  # characters of a note before and after the tax's name
_MOST_NOTES = 1000


@dataclass(frozen=True, slots=True)
class TaxNote:
    offset: int  # in the flow
    is_included: bool
    is_of_an_amount: bool  # it is the label of one amount, and says nothing of others
    names_prices: bool


class TaxNotes:
    def __init__(self, document: Document) -> None:
        tree, flow, self._notes = document.tree, document.flow, list[TaxNote]()
        priced = {tree.parent[mark.first] for mark in document.prices}
        for _, found in zip(range(_MOST_NOTES), _TAX_NAME.finditer(flow.string), strict=False):
            node, at = flow.node_at(found.start()), found.start()
            # A control, such as a switch between the two, does not say which is shown.
            if tree.veil[node] != NONE or tree.facts[node] & facts.CONTROL or tree.tag[tree.parent[node]] == "label":
                continue
            before = flow.string[max(at - _LEAD, 0) : at].rpartition("\n")[2]
            text = labels.normal(before + flow.string[at : at + _TAIL].partition("\n")[0])
            if len(bases := labels.tax_bases(text)) == 1:
                self._notes.append(TaxNote(at, bases[0], tree.parent[node] in priced, labels.names_prices(text)))
        self._offsets = [note.offset for note in self._notes]

    def __bool__(self) -> bool:
        return bool(self._notes)

    def between(self, start: int, stop: int) -> list[TaxNote]:
        return self._notes[bisect_left(self._offsets, start) : bisect_left(self._offsets, stop)]

    @cached_property
    def of_all_prices(self) -> bool | None:
        """What notes such as "All prices include VAT" say, when they agree."""
        said = {note.is_included for note in self._notes if note.names_prices and not note.is_of_an_amount}
        return said.pop() if len(said) == 1 else None
