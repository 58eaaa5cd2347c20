"""The filter pipeline: ignored tags, advertisements, link lists and empty tables, and a list of the removed links."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from html import escape

from webominer.cleaning.blocklist import Blocklist
from webominer.cleaning.link_lists import link_list_nodes
from webominer.cleaning.records import record_regions
from webominer.document import NONE, Document, facts, tags
from webominer.document.excerpt import excerpt_html
from webominer.document.tree import within
from webominer.mining.ads import find_ads

_BUTTON_LABEL = 25  # characters; a button with more is the question of an accordion, or a whole card
_MOST_TEXT = 0.5  # what is hidden but holds more of the text than this is the page, waiting for its scripts
_COUNTER_SIZES = ("0", "1")


class Ignorable(StrEnum):
    STYLES = "styles"
    IMAGES = "images"
    LINKS = "links"
    FORMS = "forms"


@dataclass(frozen=True, slots=True)
class Filters:
    """Which stages run. A link list has more than `link_ratio` links for each unlinked word, and an empty table
    fewer than `table_chars` letters and digits. `ads` is the built-in remover; a `blocklist` holds without it too."""

    ignore: frozenset[Ignorable] = frozenset((Ignorable.STYLES, Ignorable.FORMS))
    ads: bool = True
    blocklist: Blocklist | None = None
    link_lists: bool = True
    link_ratio: float = 0.5
    empty_tables: bool = True
    table_chars: int = 4
    list_links: bool = True


# Where a feature or the scorer chooses the blocks, it judges link lists itself, and the rest is not meant for browsing.
BEFORE_CHOOSING = Filters(link_lists=False, list_links=False)


class Filtered:
    """A page after the filters. `kept` has a byte for each node of its tree.

    `chosen` is the element around what the scorer has already chosen. Only that is searched for advertisements, and
    what is hidden in it stays: tabs and accordions hide real content.
    """

    def __init__(self, document: Document, filters: Filters, chosen: int | None = None) -> None:
        self._document, self._filters = document, filters
        self._tree = tree = document.tree
        self.kept = bytearray(b"\1" * len(tree))
        self._paid: set[int] = set()  # advertising links that stand in a sentence, and so keep their words
        self._removed_links: list[int] = []
        if chosen is None:
            self._remove_hidden()
        self._remove_ignored()
        if filters.ads:
            self._remove_ads(find_ads(document, chosen or 0))
        if filters.blocklist:
            self._remove_ads(filters.blocklist.blocked(document))
        if filters.link_lists:
            self._remove_link_lists()
        if filters.empty_tables:
            self._remove(table for table in tree.find("table") if self._is_empty(table))

    def _remove(self, elements: Iterable[int]) -> None:
        for element in elements:
            if self.kept[element]:
                self.kept[element : self._tree.end[element]] = bytes(self._tree.end[element] - element)

    def _remove_hidden(self) -> None:
        tree = self._tree
        unseen = sorted({*tree.veil, *tree.find("noscript"), *tree.select("dialog:not([open])")} - {NONE})
        self._remove(node for node in unseen if tree.text_length(node) <= _MOST_TEXT * tree.text_length(0))

    def _remove_ignored(self) -> None:
        tree, ignore = self._tree, self._filters.ignore
        if Ignorable.IMAGES in ignore:
            self._remove(node for tag in tags.IMAGES for node in tree.find(tag))
        if Ignorable.FORMS in ignore:
            self._remove(tree.find("input") + tree.find("select"))
            self._remove(
                node
                for node in tree.find("button") + tree.find("label") + tree.find("legend")
                if tree.text_length(node) <= _BUTTON_LABEL and not tree.facts[node] & facts.HEADING
            )

    def _remove_ads(self, ads: Iterable[int]) -> None:
        tree = self._tree
        for ad in ads:
            neighbours = (ad - 1, min(tree.end[ad], len(tree) - 1))
            in_sentence = any(tree.value[node] and tree.parent[node] == tree.parent[ad] for node in neighbours)
            if tree.tag[ad] == "a" and in_sentence and not tree.find("img", ad):
                self._paid.add(ad)
            elif tree.anchor[ad] != NONE and not tree.text_length(tree.anchor[ad]):
                self._remove([tree.anchor[ad]])
            else:
                self._remove([ad])

    def _remove_link_lists(self) -> None:
        tree, spared = self._tree, bytearray(len(self._tree))
        titles_and_code = [(node, tree.end[node]) for node in tree.find("h1") + tree.find("pre")]
        for start, stop in titles_and_code + [span for region in record_regions(self._document)[:1] for span in region]:
            spared[start:stop] = b"\1" * (stop - start)
        for node in link_list_nodes(tree, self.kept, spared, self._filters.link_ratio):
            self.kept[node] = 0
            if tree.anchor[node] == node:
                self._removed_links.append(node)

    def _is_empty(self, table: int) -> bool:
        tree, count = self._tree, 0
        for node in within(tree.texts, table, tree.end[table]):
            count += self.kept[node] and sum(map(str.isalnum, tree.value[node]))
            if count >= self._filters.table_chars:
                return False
        return not any(map(self._is_picture, tree.find("img", table)))

    def _is_picture(self, node: int) -> bool:
        is_counter = any(size in _COUNTER_SIZES for size in self._tree.attr_values(node, ("width", "height")))
        return bool(self.kept[node] and self._document.image(node)) and not is_counter

    def pictures(self, start: int = 0, stop: int | None = None) -> list[int]:
        return sorted(
            node for tag in tags.IMAGES for node in self._tree.find(tag, start, stop) if self._is_picture(node)
        )

    def leaves(self) -> list[int]:
        """All that is left to be written, in page order."""
        tree = self._tree
        fields = [node for node in tree.find("input") if tree.attr(node, "type").lower() != "hidden"]
        return sorted([node for node in tree.texts + tree.find("hr") + fields if self.kept[node]] + self.pictures())

    def html(self, leaves: Iterable[int]) -> str:
        """These leaves, less those that a filter removed, and then the list of removed links."""
        tree, filters = self._tree, self._filters
        written = [leaf for leaf in leaves if self.kept[leaf]]
        ignores_links = Ignorable.LINKS in filters.ignore
        unlinked = range(len(tree)) if ignores_links else self._paid
        html = excerpt_html(self._document, written, unlinked=unlinked, styles=Ignorable.STYLES not in filters.ignore)
        if not filters.list_links:
            return html
        anchors = {tree.anchor[leaf] for leaf in written} - {NONE}
        if ignores_links:
            return html + self._link_index({*self._removed_links, *anchors}, present=set())
        return html + self._link_index(set(self._removed_links), {self._document.href(node) for node in anchors})

    def _link_index(self, anchors: set[int], present: set[str | None]) -> str:
        """The list of removed links. Their addresses are spelt out, so that they are there in plain text too."""
        items: dict[str, str] = {}
        for link in filter(None, map(self._document.link, sorted(anchors - self._paid))):
            if link.url not in present and not items.get(link.url):
                items[link.url] = f"{link.text}: " if link.text else ""
        lines = [f'<li>{escape(text)}<a href="{escape(url)}">{escape(url)}</a></li>\n' for url, text in items.items()]
        return f"\n<h2>Removed links</h2>\n<ul>{''.join(lines)}</ul>" if lines else ""
