"""The grid of an HTML table: which column a cell is in, and what its header says."""

from webominer.document import NONE, Tree, facts
from webominer.mining.records.siblings import is_header_row

_WIDEST = 1000  # the HTML standard's own limit on colspan
_HEADER_ROWS = 4  # rows searched for a header, which a title or a pager may precede


class Grid:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._columns: dict[int, int] = {}
        self._from_above: dict[int, list[int]] = {}
        self._headers: dict[int, dict[int, str]] = {}

    def column(self, cell: int) -> int:
        if cell != NONE and cell not in self._columns:
            self._lay_out(self._tree.parent[self._tree.parent[cell]])
        return self._columns.get(cell, 0)

    def cells_from_above(self, row: int) -> list[int]:
        if row not in self._from_above:
            self._lay_out(self._tree.parent[row])
        return self._from_above.get(row, [])

    def cell_of(self, node: int) -> int:
        tree = self._tree
        while node != NONE and tree.tag[node] not in ("td", "th"):
            node = tree.parent[node]
        return node

    def header(self, cell: int) -> str:
        """The text above a cell's column, or ""."""
        section = self._tree.parent[self._tree.parent[cell]]
        table = self._tree.parent[section]
        if table not in self._headers:
            self._headers[table] = self._read_header(table)
        return self._headers[table].get(self.column(cell), "")

    def _span(self, cell: int, name: str) -> int:
        value = self._tree.attr(cell, name).strip()
        return min(max(int(value), 1), _WIDEST) if value.isdecimal() and len(value) < 6 else 1

    def _lay_out(self, section: int) -> None:
        tree = self._tree
        hanging: dict[int, tuple[int, int]] = {}  # by column: the cell that reaches down, and for how many more rows
        for row in tree.children(section):
            self._from_above[row] = list(dict.fromkeys(cell for cell, _ in hanging.values()))
            taken = set(hanging)
            hanging = {column: (cell, left - 1) for column, (cell, left) in hanging.items() if left > 1}
            column = 0
            for cell in tree.children(row):
                while column in taken:
                    column += 1
                self._columns[cell] = column
                width, height = self._span(cell, "colspan"), self._span(cell, "rowspan")
                if height > 1:
                    hanging |= dict.fromkeys(range(column, column + width), (cell, height - 1))
                column += width

    def _read_header(self, table: int) -> dict[int, str]:
        """Each column's header. Of several header rows, the lower names it and the upper tells equal names apart."""
        tree, above = self._tree, dict[int, list[str]]()
        rows = [row for row in tree.find("tr", table)[:_HEADER_ROWS] if tree.parent[tree.parent[row]] == table]
        for index, row in enumerate(rows):
            cells = [cell for cell in tree.children(row) if tree.text_length(cell)]
            if len(cells) < 2:
                continue
            if not is_header_row(tree, row) and (above or not looks_like_header(tree, row, rows[index + 1 :])):
                break
            for cell in cells:
                for column in range(self.column(cell), self.column(cell) + self._span(cell, "colspan")):
                    above.setdefault(column, []).append(tree.text(cell))
        lowest = [texts[-1] for texts in above.values()]
        return {
            column: " ".join(texts) if lowest.count(texts[-1]) > 1 else texts[-1] for column, texts in above.items()
        }


def looks_like_header(tree: Tree, row: int, below: list[int]) -> bool:
    """Whether a row of plain cells is a header: it has short words where the next rows have figures, or is bold."""
    texts = tree.visible_texts(row)
    if len(below) < 2 or len(texts) < 2 or any(len(tree.value[node]) > 30 for node in texts):
        return False
    if any(char.isdigit() for node in texts for char in tree.value[node]):
        return False
    if all(any(char.isdigit() for char in tree.text(other)) for other in below):
        return True
    return _is_bold(tree, row) and not _is_bold(tree, below[0])


def _is_bold(tree: Tree, row: int) -> bool:
    return all(tree.facts[node] & facts.STRONG for node in tree.visible_texts(row))
