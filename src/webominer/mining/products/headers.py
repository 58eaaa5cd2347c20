"""The header above a table's cell, which labels the amounts in its column."""

from itertools import islice

from webominer.document import Tree

_CELL_DEPTH = 4  # levels from an amount up to its cell
_LONGEST_HEADER = 32


class Headers:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._of_table: dict[int, list[str]] = {}

    def above(self, node: int) -> str:
        """The header of the column that this node is in; "" when there is none."""
        tree = self._tree
        if not tree.has("td", 0, node):
            return ""
        cell = next((above for above in islice(tree.ancestors(node), _CELL_DEPTH) if tree.tag[above] == "td"), None)
        if cell is None:
            return ""
        row = tree.parent[cell]
        headers = self._headers(tree.parent[tree.parent[row]])
        cells = tree.children(row) if headers else []
        return headers[cells.index(cell)] if len(cells) == len(headers) > 1 else ""

    def _headers(self, table: int) -> list[str]:
        if table not in self._of_table:
            tree = self._tree
            cells = [cell for row in tree.find("tr", table)[:1] for cell in tree.children(row)]
            is_header = cells and (tree.tag[cells[-1]] == "th" or tree.tag[table + 1] == "thead")
            self._of_table[table] = [tree.text(cell)[:_LONGEST_HEADER] for cell in cells] if is_header else []
        return self._of_table[table]
