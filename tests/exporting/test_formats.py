import csv
import json
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

from webominer.cli.output import Format, Output
from webominer.model import UsageError, WebOMinerError

SEEN = datetime(2025, 3, 1, 9, 30, tzinfo=UTC)
COLUMNS = ["name", "price", "seen", "sku", "tags", "note"]
ROWS = [
    {"name": '=HYPERLINK("x")', "price": Decimal("19.90"), "seen": SEEN, "sku": "007", "tags": ["ä", "b"]},
    {"name": "[bold]Lamp[/] :fire:\x1b[2J", "price": Decimal("-1.005"), "sku": "-5"},
]


@pytest.fixture
def write(tmp_path):
    def to(name, rows=ROWS):
        Output.choose(None, tmp_path / name).rows(COLUMNS, rows)
        return tmp_path / name

    return to


def test_csv_keeps_a_formula_as_text_and_a_number_as_it_is(write):
    first, second = csv.DictReader(write("out.CSV").read_text(encoding="utf-8").splitlines())

    assert list(first.values()) == ['\'=HYPERLINK("x")', "19.90", "2025-03-01T09:30:00+00:00", "007", '["ä", "b"]', ""]
    assert (second["price"], second["sku"]) == ("-1.005", "-5")


def test_json_and_json_lines_agree(write):
    rows = json.loads(write("out.json").read_bytes())

    assert rows == [json.loads(line) for line in write("out.jsonl").read_bytes().splitlines()]
    assert (rows[0]["price"], rows[0]["tags"], rows[0]["note"]) == ("19.90", ["ä", "b"], None)
    assert json.loads(write("none.json", []).read_bytes()) == []


def test_a_workbook_has_typed_cells_and_no_formula(write):
    path = write("out.xlsx")

    with CalamineWorkbook.from_path(path) as workbook, zipfile.ZipFile(path) as parts:
        header, first, _ = workbook.get_sheet_by_index(0).to_python()
        assert b"<f>" not in parts.read("xl/worksheets/sheet1.xml")
    assert header == COLUMNS
    assert first[:4] == ['=HYPERLINK("x")', 19.9, SEEN.replace(tzinfo=None), "007"]


def test_parquet_has_exact_amounts_and_takes_a_mixed_column_as_text(write):
    rows = pyarrow.parquet.read_table(write("out.parquet", [*ROWS, {"sku": 12}])).to_pylist()

    assert [row["price"] for row in rows] == [Decimal("19.90"), Decimal("-1.005"), None]
    assert (rows[0]["seen"], rows[2]["sku"]) == (SEEN, "12")


def test_a_table_shows_markup_as_text_and_drops_empty_columns(write):
    shown = write("out.txt").read_text(encoding="utf-8")

    assert "[bold]Lamp[/] :fire:[2J" in shown
    assert "note" not in shown


def test_a_failed_export_leaves_the_earlier_file(write):
    def failing():
        yield ROWS[0]
        raise WebOMinerError("The warehouse went away.")

    path = write("out.csv")
    before = path.read_bytes()
    with pytest.raises(WebOMinerError):
        write("out.csv", failing())

    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_the_format_is_named_or_asked_for(write, tmp_path):
    assert Output.choose(Format.JSON, tmp_path / "out.csv").format is Format.JSON
    with pytest.raises(UsageError, match="add --format"):
        write("out.dat")
    with pytest.raises(WebOMinerError, match="Cannot write"):
        write("no/out.csv")


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.jsonl"])
def test_no_text_format_lets_a_page_drive_a_terminal(write, name):
    written = write(name, [{"name": "\x1b]0;title\x07\x9b2J", "tags": ["\x9b"], "note": "\x00=1+1"}]).read_text()

    assert written.replace("\n", "").isprintable()
    assert "'=1+1" in written or "\\u009b2J" in written


def test_a_cell_that_excel_cannot_hold_is_cut_with_a_mark_and_a_warning(write, capsys):
    with CalamineWorkbook.from_path(write("out.xlsx", [{"name": "x" * 32_767, "price": "💡" * 20_000}])) as workbook:
        whole, cut, *_ = workbook.get_sheet_by_index(0).to_python()[1]

    assert (len(whole), cut[-8:], len(cut.encode("utf-16-le")) <= 2 * 32_767) == (32_767, "💡… [cut]", True)
    assert "32,767 characters: 1." in capsys.readouterr().err


@pytest.mark.parametrize("rows", [1, 5000])
def test_a_workbook_on_a_full_disk_is_one_sentence(tmp_path, rows):
    """A limit on the size of files stands in for the disk. One row fails only as the parts are put together."""
    code = f"""
import resource, pathlib, sys
from webominer.cli.output import Output
from webominer.model import WebOMinerError
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
try:
    Output.choose(None, pathlib.Path("out.xlsx")).rows(["name"], [{{"name": "Lamp"}}] * {rows})
except WebOMinerError as error:
    sys.exit(str(error))
"""
    done = subprocess.run([sys.executable, "-Bc", code], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert (done.stderr.count("\n"), "free some space" in done.stderr) == (1, True), done.stderr
    assert not list(tmp_path.glob("*.xlsx*"))


@pytest.mark.parametrize(
    "command",
    [
        "learn page.html -o page.html",
        "extract other.html ./page.html -f json -o link.html",
        "extract other.html --wrapper page.html -f json -o page.html",
        "clean page.html -o page.html",
        "segment page.html -o page.html",
    ],
)
def test_an_output_never_replaces_an_input(run, command):
    for name in ("page.html", "other.html"):
        Path(name).write_text("Mine")
    Path("link.html").symlink_to("page.html")

    result = run(*command.split())

    assert (result.code, "is an input" in result.err) == (2, True)
    assert {path.read_text() for path in Path().iterdir()} == {"Mine"}
