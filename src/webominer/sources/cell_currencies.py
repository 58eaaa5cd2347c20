"""The currencies in which a workbook shows its numbers. They are in the cells' formats, which calamine leaves out."""

import locale
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse, parse
from zipfile import ZipFile

from babel.numbers import get_territory_currencies

from webominer.vocabulary.currencies import SIGNS

Cell = tuple[str, int, int]  # the sheet's name, and the row and column from 0

_LOCALISED_SIGN = re.compile(r"\[\$([^\]-]+)(?:-([0-9A-Fa-f]+)\])?")
_NOT_SHOWN = re.compile(r'\[[^\]]*\]|[_*].|[\\"]')
_LITERAL = re.compile(r"[^\s#0?.,()@-]+")
_REFERENCE = re.compile(r"([A-Z]+)(\d+)")
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_TABLE, _OFFICE = _ODF % "table", _ODF % "office"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_MOST_REPEATS = 1000  # an ods file pads its sheet with a million repeated rows


def cell_currencies(workbook: ZipFile) -> dict[Cell, str]:
    """The sign or code of each cell that has one, in an xlsx or ods file."""
    parts = workbook.namelist()
    return dict(_of_xlsx(workbook) if "xl/styles.xml" in parts else _of_ods(workbook) if "content.xml" in parts else ())


def _sign(number_format: str) -> str:
    """Of a format such as `"£"#,##0.00` or `[$$-1009]0`, in which 1009 is Canada's locale."""
    if not (found := _LOCALISED_SIGN.search(number_format)):
        shown = _LITERAL.findall(_NOT_SHOWN.sub("", number_format.partition(";")[0]))
        return next((sign for sign in shown if sign in SIGNS), "")
    sign = found[1].strip() if found[1].strip() in SIGNS else found[1].strip(" .")
    country = locale.windows_locale.get(int(found[2] or "0", 16), "").partition("_")[2]
    local = [code for code in get_territory_currencies(country) if code in SIGNS.get(sign, ())]
    return local[0] if local else sign


def _elements(workbook: ZipFile, part: str, path: str) -> list[Element]:
    with workbook.open(part) as file:
        return parse(file).findall(path)


def _of_xlsx(workbook: ZipFile) -> Iterator[tuple[Cell, str]]:
    formats = _elements(workbook, "xl/styles.xml", "{*}numFmts/*")
    signs = {each.get("numFmtId"): _sign(each.get("formatCode", "")) for each in formats}
    styles = enumerate(_elements(workbook, "xl/styles.xml", "{*}cellXfs/*"))
    if not (by_style := {str(number): sign for number, style in styles if (sign := signs.get(style.get("numFmtId")))}):
        return
    parts = {each.get("Id"): each.get("Target", "") for each in _elements(workbook, "xl/_rels/workbook.xml.rels", "*")}
    for sheet in _elements(workbook, "xl/workbook.xml", "{*}sheets/*"):
        with workbook.open("xl/" + parts[sheet.get(_RELATION)].removeprefix("/xl/")) as file:
            for _, cell in iterparse(file):
                if (sign := by_style.get(cell.get("s", ""))) and (place := _REFERENCE.fullmatch(cell.get("r", ""))):
                    column = sum(26**power * (ord(letter) - 64) for power, letter in enumerate(reversed(place[1])))
                    yield (sheet.get("name", ""), int(place[2]) - 1, column - 1), sign
                cell.clear()


def _of_ods(workbook: ZipFile) -> Iterator[tuple[Cell, str]]:
    for sheet in _elements(workbook, "content.xml", f".//{_TABLE}table"):
        top = 0
        for row in sheet.iter(f"{_TABLE}table-row"):
            left, height = 0, int(row.get(f"{_TABLE}number-rows-repeated", 1))
            for cell in row:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if code := cell.get(f"{_OFFICE}currency"):
                    for number in range(min(height * width, _MOST_REPEATS)):
                        yield (sheet.get(f"{_TABLE}name", ""), top + number // width, left + number % width), code
                left += width
            top += height
