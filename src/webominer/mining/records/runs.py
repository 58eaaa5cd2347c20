"""Which text nodes make one value: a highlighted word stays in its sentence, and a date beside a name does not."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from statistics import mean

from webominer.document import NONE, Document, Tree, facts, tags
from webominer.document.tree import LINE
from webominer.mining.records.siblings import Span
from webominer.mining.records.values import is_quantity, value_type

WORDY = re.compile(r"[^\W_]")
PARTING = re.compile(r"(?<=\S) [|·•] (?=\S)|[,;] (?=[^\W\d]+(?: [^\W\d]+)?: )")
_INLINE = tags.FORMATTING | {"span", "a", "cite", "time", "ins"}
_ICONS = frozenset(("i", "svg", "img", "span"))
_COUNTER = re.compile(r"\d{2,}|[^\w-]")  # in a class name: an id, or what a path could not hold
_STATE = re.compile(r"(?:^|[-_])(?:odd|even|first|last|active|selected|alt)$|^(?:is|has)-")
_UNIT = re.compile(r"%|°[CF]?|[a-z]{1,2}[²³]?|min|/ ?(?:5|10)")
_PROSE = 60  # characters of running text, beyond which a link or a span in its middle is just words in it


@dataclass(frozen=True, slots=True)
class Texture:
    """How a region's markup divides its text, which one record alone cannot show.

    `inline_fields` are elements amid running text that hold a value of their own; any other one is formatting.
    `passages` are elements of free-form paragraphs, each read as one text. `parted` are those whose one text
    has several values, in lines or between separators or icons. All are written as `parent > tag.class`.
    """

    inline_fields: frozenset[str] = frozenset()
    passages: frozenset[str] = frozenset()
    parted: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def step_of(tag: str, classes: str) -> str:
    """An element as one step of a path, without the classes that differ from record to record."""
    names = [name for name in classes.split() if not _STATE.search(name)]
    steady = [name for name in names if not _COUNTER.search(name)] or [_COUNTER.sub("", name) for name in names[:1]]
    return ".".join([tag, *filter(None, steady if len(steady) <= 3 else [*steady[:2], steady[-1]])])


def element_key(tree: Tree, node: int) -> str:
    return f"{tree.tag[tree.parent[node]]} > {step_of(tree.tag[node], tree.classes[node])}"


def _shown_texts(tree: Tree, start: int, stop: int) -> list[int]:
    texts = tree.visible_texts(start, stop)
    for menu in tree.find("select", start, stop):
        texts = [node for node in texts if not menu < node < tree.end[menu]]
    return texts


class Runs:
    """Groups the text nodes of one region's records. Without a `texture`, it finds the region's own."""

    def __init__(self, document: Document, spans: Sequence[Span], texture: Texture | None = None) -> None:
        self._tree = tree = document.tree
        self._spans = spans
        self._texts = {start: _shown_texts(tree, start, stop) for start, stop in spans}
        self.split_prices = {mark.first: mark for mark in document.prices if mark.last > mark.first}
        own, value, parent = dict[int, int](), tree.value, tree.parent
        for node in chain.from_iterable(self._texts.values()):
            if (text := value[node])[-1].isalnum() or WORDY.search(text):
                own[parent[node]] = own.get(parent[node], 0) + len(text)
        self._words = Counter(own)  # characters of an element's own words
        self.texture = texture or Texture(self._inline_fields(), self._passages(), self._parted())

    def of(self, start: int) -> list[tuple[int, list[int]]]:
        """The runs of text nodes in the record or cell at `start`, each with the element that holds it."""
        tree, runs, glued_to = self._tree, list[tuple[int, list[int]]](), NONE
        for node in self._texts.get(start) or tree.visible_texts(start):
            if node <= glued_to:
                runs[-1][1].append(node)
                continue
            holder = tree.parent[node]
            if self.texture.passages and (passage := self._passage_above(holder, start)) != NONE:
                holder, glued_to = passage, tree.end[passage] - 1
            elif tree.tag[holder] in _INLINE:
                holder = self._holder(holder, start)
            if runs and self._goes_on(*runs[-1], holder, node):
                runs[-1][1].append(node)
            else:
                runs.append((holder, [node]))
            if node in self.split_prices:
                glued_to = max(glued_to, self.split_prices[node].last)
        return runs

    def is_parted(self, holder: int) -> bool:
        return bool(self.texture.parted) and self._parted_key(holder) in self.texture.parted

    def _parted_key(self, node: int) -> str:
        tree = self._tree
        column = f"[{tree.children(tree.parent[node]).index(node) + 1}]" if tree.tag[node] == "td" else ""
        return element_key(tree, node) + column

    def _parted(self) -> frozenset[str]:
        """The elements whose own words come in the same number of parts in nearly every record."""
        tree, parts = self._tree, Counter[int]()
        for node in (node for texts in self._texts.values() for node in texts if tree.anchor[node] == NONE):
            text, holder = tree.value[node], tree.parent[node]
            if PARTING.search(text) and tree.tag[holder] != "time":
                values = PARTING.split(text)
                parts[holder] += 0 if {"date", "time"} >= set(map(value_type, values)) else len(values) - 1
            elif node == holder + 1:
                continue
            elif self._follows_an_icon(node):
                parts[holder] += 1
            elif tree.tag[holder] == "td" and tree.tag[node - 1] == "br" and tree.value[node - 2]:
                parts[holder] += not any(map(str.isdigit, tree.text(holder)))  # the lines of an address are one value
        counts = Counter((self._parted_key(holder), count) for holder, count in parts.items() if count)
        return frozenset(key for (key, _), count in counts.items() if count >= max(0.8 * len(self._spans), 3))

    def _follows_an_icon(self, node: int) -> bool:
        """Whether an icon parts a text from the one before it in the same element."""
        tree = self._tree
        icon = node - 1
        while icon > tree.parent[node] and tree.parent[icon] != tree.parent[node]:
            icon = tree.parent[icon]
        is_icon = icon > tree.parent[node] and tree.tag[icon] in _ICONS and not tree.text_length(icon)
        return is_icon and bool(tree.value[icon - 1]) and tree.parent[icon - 1] == tree.parent[node]

    def _goes_on(self, last_holder: int, run: list[int], holder: int, node: int) -> bool:
        """Whether a text continues a run. A line break ends one, except in a link, prose or a plain table cell."""
        tree = self._tree
        if holder != last_holder:
            beside = tree.gap[node] != LINE and len(tree.value[node]) <= 4 and _UNIT.fullmatch(tree.value[node])
            return bool(beside) and is_quantity(tree.value[run[-1]])
        if self.is_parted(holder) and self._follows_an_icon(node):
            return False
        if tree.gap[node] != LINE or tree.anchor[node] == holder:
            return True
        if (
            tree.tag[holder] == "td"
            and tree.parent[run[-1]] == holder
            and node == run[-1] + 2
            and not self.is_parted(holder)
        ):
            lines = tree.value[run[-1]], tree.value[node]
            return all(value_type(line) == "text" and ":" not in line for line in lines)
        return self._words[holder] > 3 * _PROSE and tree.tag[holder] in ("p", "span", "blockquote")

    def _holder(self, node: int, start: int) -> int:
        """The element whose value a text belongs to: its parent, or the running text that this only formats."""
        tree, words, holder = self._tree, self._words, node
        while tree.tag[node] in _INLINE and node >= start:
            parent = tree.parent[node]
            if parent in words:
                if tree.tag[node] == "a" and (words[parent] < _PROSE or self._opens_a_line(node)):
                    break
                if element_key(self._tree, node) in self.texture.inline_fields:
                    break
                holder = parent
            elif tree.tag[node] not in tags.FORMATTING:
                if tree.tag[node] == "a" or tree.parent[parent] not in words:
                    break
            elif tree.tag[parent] == "a" or tree.facts[parent] & facts.HEADING:
                holder = parent  # a title that is all highlighted search words
            node = parent
        return holder

    def _opens_a_line(self, node: int) -> bool:
        tree = self._tree
        return node == tree.parent[node] + 1 or (tree.gap[node + 1] == LINE and bool(tree.value[node + 1]))

    def _inline_elements(self) -> dict[str, dict[int, None]]:
        """The elements amid running text, by their key."""
        tree, found = self._tree, defaultdict[str, dict[int, None]](dict)
        for node in self._words:
            while tree.tag[node] in _INLINE and tree.parent[node] not in self._words:
                node = tree.parent[node]
            if tree.tag[node] in _INLINE:
                found[element_key(self._tree, node)][node] = None
        return found

    def _inline_fields(self) -> frozenset[str]:
        found = self._inline_elements()
        return frozenset(key for key, nodes in found.items() if self._act_as_a_field(list(nodes), "." in key))

    def parts_of_short_texts(self) -> frozenset[str]:
        """The inline fields of a detail page, where nothing recurs: elements that open a text or share a short one."""
        tree, found = self._tree, self._inline_elements()
        return frozenset(
            key
            for key, nodes in found.items()
            if all(node == tree.parent[node] + 1 or self._words[tree.parent[node]] < _PROSE for node in nodes)
            and tree.tag[tree.parent[min(nodes)]] != "h1"
        )

    def _act_as_a_field(self, nodes: list[int], has_class: bool) -> bool:
        """Whether inline elements are a field: once in most records, or always at one end. Highlights come anywhere."""
        tree, count, tag = self._tree, len(self._spans), self._tree.tag[nodes[0]]
        holders = Counter(tree.parent[node] for node in nodes)
        texts = {tree.text(node).lower() for node in nodes}
        if all(text.endswith(":") for text in texts):
            return True
        if len(holders) >= max(count / 2, 3) and (self._fill_a_sentence(holders) or self._are_labels(nodes, holders)):
            return True
        if tag == "a":
            return len(holders) >= 0.9 * count and len(set(holders.values())) == 1
        leading = all(node == tree.parent[node] + 1 for node in nodes)
        if leading or all(tree.end[node] == tree.end[tree.parent[node]] for node in nodes):
            if len(holders) >= count or (has_class and tag not in tags.FORMATTING and len(holders) > 1):
                return True
        elif tag == "span" and mean(self._words[holder] for holder in holders) > _PROSE:
            return False
        is_even = len(holders) >= max(0.9 * count, 3) and len(set(holders.values())) == 1
        if len(holders) < count / 2 or (len(nodes) > 1.2 * len(holders) and not is_even):
            return False
        return len(texts) > 0.6 * len(nodes) or all(value_type(text) != "text" for text in texts)

    def _fill_a_sentence(self, holders: Collection[int]) -> bool:
        """Whether the words around the elements are the same in most records, as in "Posted by … on …"."""
        tree = self._tree
        words = Counter(text for holder in holders for child in tree.children(holder) if (text := tree.value[child]))
        return sum(count for count in words.values() if 2 * count >= len(holders)) >= 0.8 * words.total() > 0

    def _are_labels(self, nodes: list[int], holders: Collection[int]) -> bool:
        """Whether the elements open their text, and say the same few things in the same order."""
        tree, said = self._tree, defaultdict[int, list[str]](list)
        for node in nodes:
            said[tree.parent[node]].append(tree.text(node))
        ((usual, count),) = Counter(map(tuple, said.values())).most_common(1)
        return len(set(usual)) > 1 and 2 * count > len(holders) and {holder + 1 for holder in holders} <= {*nodes}

    def _passages(self) -> frozenset[str]:
        """The elements of free prose: one record has a paragraph there, and another has several."""
        tree, found = self._tree, defaultdict[str, list[int]](list)
        long_ones = Counter[int]()
        for start, stop in self._spans:
            if not (plain := [node for node in tree.find("p", start, stop) if not tree.classes[node]]):
                continue
            long_ones.update(tree.parent[node] for node in plain if tree.text_length(node) > _PROSE)
            for holder, count in Counter(tree.parent[node] for node in plain).items():
                if holder > start and tree.tag[holder + 1] not in ("h1", "h2", "h3", "h4", "h5", "a"):
                    found[element_key(self._tree, holder)].append(count)
        wordy = {element_key(self._tree, holder) for holder, count in long_ones.items() if count > 1}
        return frozenset(key for key in wordy & found.keys() if min(found[key]) == 1 < max(found[key]))

    def _passage_above(self, node: int, start: int) -> int:
        while node > start:
            if element_key(self._tree, node) in self.texture.passages:
                return node
            node = self._tree.parent[node]
        return NONE
