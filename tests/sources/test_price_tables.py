from datetime import UTC, date, datetime
from decimal import Decimal
from zipfile import ZipFile

import pytest
import xlsxwriter

from tests.support.tables import read_rows
from webominer.model import InputError, Product
from webominer.values.amounts import read_amount, read_digits, split_amount

SAVED = datetime(2025, 6, 1, tzinfo=UTC)
MARCH_14 = datetime(2025, 3, 14, tzinfo=UTC)
HEADER = "date,shop,name,price,currency"
LAMP = Product("Lampe für Büro", Decimal("1299.50"), currency="EUR")


@pytest.fixture
def read(tmp_path):
    def rows(content, **defaults):
        path = tmp_path / "prices.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(path, SAVED, **defaults)

    return rows


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}\n2025-03-14,lumo.example,Lampe für Büro,1299.50,EUR",
        f"\ufeff{HEADER}\r\n\r\n,,,,\r\n2025-03-14, www.lumo.example , Lampe für Büro, 1299.5, eur\r\n{HEADER}\r\n",
        "Preise, März\n\nDatum;Händler;Artikel;Preis;Währung\n14.03.2025;lumo.example;Lampe für Büro;1.299,50;€",
        'sep=,\nProduct Name,PRICE (EUR),Store,Date\nLampe für Büro,"1,299.50",https://lumo.example/,3/14/25',
        "date\tshop\tname\tprice\n14 March 2025\tlumo.example\tLampe für Büro\t1 299,50 €".encode("utf-16"),
        f"{HEADER}\n2025-03-14,lumo.example,Lampe für Büro,1.2995E+03,EUR",
        f"{HEADER}\n2025-03-14,lumo.example,Lampe für Büro,１２９９．５０,EUR",
        "date;shop;name;price\n2025/3/14;lumo.example;Lampe für Büro;EUR 1'299.50".encode("cp1252"),
    ],
)
def test_a_table_as_people_save_it(read, content):
    [row] = read(content)

    assert (row.at, row.shop, row.product) == (MARCH_14, "lumo.example", LAMP)


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("14-Mar-25", 0),
        ("Friday, March 14th, 2025", 0),
        ("14. März 2025", 0),
        ("14 de marzo de 2025", 0),
        ("2025年3月14日", 0),
        ("20250314", 0),
        ("45730.5", 12),
        ("3/14/2025 1:00 PM", 13),
        ("14.03.2025 09:00:00", 9),
        ("2025-03-14T09:00:00+01:00", 8),
    ],
)
def test_spellings_of_a_date(read, text, hour):
    assert read(f'{HEADER}\n"{text}",a,Lamp,5,USD')[0].at == MARCH_14.replace(hour=hour)


def test_an_ambiguous_date_is_settled_by_the_other_rows_or_by_the_user(read):
    table = f"{HEADER}\n01/02/2025,a,Lamp,5,USD\n"

    with pytest.raises(InputError, match=r"line 2: the date '01/02/2025' is ambiguous.*--dates"):
        read(table)
    assert read(table, date_order="mdy")[0].at.month == 1
    assert read(table + "13/02/2025,a,Lamp,5,USD")[0].at.month == 2


def test_an_ambiguous_amount_is_settled_by_the_other_rows_the_currency_or_the_user(read):
    table = "name;price\nLamp;1.299\n"

    with pytest.raises(InputError, match=r"could be 1299 or 1\.299.*--decimal"):
        read(table, shop="a", currency="EUR")
    assert read(table + "Bulb;4,50", shop="a", currency="EUR")[0].product.price == 1299
    assert read(table, shop="a", currency="JPY")[0].product.price == 1299
    assert read(table, shop="a", currency="EUR", decimal_mark=".")[0].product.price == Decimal("1.299")


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("2025-03-14,a,Desk,call us,USD", "'call us' is not a price"),
        ("2025-03-14,a,Desk,-5,USD", "'-5' is not a price"),
        ("2025-03-14,a,Desk,1.2.3,USD", "'1.2.3' is not a price"),
        ("2025-03-14,a,Desk,,USD", "it has no price"),
        ("2025-03-14,a,Desk,4006381333931,USD", "too large"),
        ("2025-03-14,a,Desk,12,50,USD", "more cells than the header"),
        ("2025-03-14,a,,5,USD", "it has no name"),
        ("2025-02-30,a,Desk,5,USD", "'2025-02-30' is not a date"),
        (",a,Desk,5,USD", "it has no date"),
        ("2025-03-14,a,Desk,5,doubloons", "'doubloons' is not a currency"),
        ("2025-03-14,a,Desk,5 kr,", "could be SEK or NOK"),
        ("2025-03-14,a,Desk,€5,USD", "its price is in € but its currency is USD"),
        ("2025-03-14,a,lamp,6,USD", "line 2 gives this item another price"),
    ],
)
def test_a_bad_row_is_named(read, row, complaint):
    with pytest.raises(InputError, match="was not loaded: line 4: ") as refusal:
        read(f"{HEADER}\n2025-03-14,a,Lamp,5,USD\n\n{row}")

    assert complaint in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (" \n", "is empty"),
        (HEADER, "no rows"),
        ("2025-03-14,a,Lamp,5,USD", "no header"),
        ("date,shop,name,tariff\n2025-03-14,a,Lamp,5", "no price column"),
        ("name,price\nLamp,$5", "--shop"),
        ("shop,name,price\na,Lamp,5", "--currency"),
        ("shop,name,price (net),price (gross)\na,Lamp,$5,$6", "more than one price column"),
        ("shop,name,price,ean\na,Lamp,$5,4.00638E+12", "rounded the code"),
    ],
)
def test_a_table_that_cannot_serve_says_why(read, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(content)


def test_other_product_fields(read):
    table = "Title,Price,List price,SKU,UPC,In stock,Condition,Rating\n'=Lamp,$5,$8,007,36000291452,no,Refurbished,4.5"

    [row] = read(table, shop="Mine", currency="CAD")

    assert (row.at, row.shop) == (SAVED, "Mine")
    codes = {"currency": "CAD", "sku": "007", "gtin": "036000291452"}
    assert row.product == Product(
        "=Lamp", 5, 8, **codes, availability="OutOfStock", condition="refurbished", rating=4.5
    )


def test_a_workbook_with_a_cover_sheet_a_title_and_typed_cells(tmp_path):
    path = tmp_path / "prices.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as workbook:
        workbook.add_worksheet("Notes").write("A1", "Ask accounts about these")
        sheet = workbook.add_worksheet("March")
        sheet.write("B1", "Our prices")
        sheet.write_row("B3", ["Date", "Shop", "Name", "Price", "Currency", "EAN"])
        sheet.write_row("B5", [date(2025, 3, 14), "a", "Petrol", 1.299, "EUR", 4006381333931])
        sheet.write_row("B6", [date(2025, 3, 14), "a", "Lamp", 0.1 + 0.2, "EUR"])

    petrol, lamp = read_rows(path, SAVED)

    assert (petrol.at, petrol.product.price, petrol.product.gtin) == (MARCH_14, Decimal("1.299"), "4006381333931")
    assert lamp.product.price == Decimal("0.3")


@pytest.mark.parametrize(
    "rows",
    [
        'Lamp,5,"Blue\nDesk,6,Red\nBulb,7,White',
        '"Lamp,5,Blue\n"Desk",6,Red',
        'Lamp,5,"Blue\nDesk,6,Red 27"\nBulb,7,White',
    ],
)
def test_an_unclosed_quote_swallows_no_rows(read, rows):
    with pytest.raises(InputError, match="line 2 has an unclosed quote"):
        read(f"name,price,description\n{rows}", shop="a", currency="EUR")


def test_a_quoted_cell_may_have_several_lines(read):
    rows = read('name,price,description\nLamp,5,"Blue,\ntall"\n"Big" desk,6,', shop="a", currency="EUR")

    assert [(row.product.name, row.product.description) for row in rows] == [("Lamp", "Blue, tall"), ("Big desk", None)]


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("Price (cents)", "1250", Product("Lamp", Decimal("12.50"), currency="EUR")),
        ("price_in_cents", "1250", Product("Lamp", Decimal("12.50"), currency="EUR")),
        ("Price (p)", "99", Product("Lamp", Decimal("0.99"), currency="GBP")),
        ("Price (old),Current price", "20,15", Product("Lamp", 15, 20, "EUR")),
        ("Price (was),Price (now)", "20,15", Product("Lamp", 15, 20, "EUR")),
        ("Price,Sale price", "20,15", Product("Lamp", 15, 20, "EUR")),
        ("Price,Sale price", "20,", Product("Lamp", 20, currency="EUR")),
        ("Price (per kg),Selling price", "20,15", Product("Lamp", 15, currency="EUR")),
        ("Price (excl. VAT)", "15", Product("Lamp", 15, currency="EUR", tax_included=False)),
        ("Price (USD),RRP (GBP)", "15,20", Product("Lamp", 15, currency="USD")),
        ("Price,Shipping,Cost", "15,2 days,tbd", Product("Lamp", 15, currency="EUR")),
    ],
)
def test_a_headings_note_counts(read, headings, cells, expected):
    assert read(f"Name,{headings}\nLamp,{cells}", shop="a", currency="EUR")[0].product == expected


@pytest.mark.parametrize("heading", ["Price (per kg)", "Price (000s)", "Price (old)"])
def test_what_is_not_todays_price_of_one_item_is_taken_only_on_request(read, heading):
    table, hints = f"Name,SKU,{heading}\nLamp,L1,5", {"shop": "a", "currency": "EUR"}

    with pytest.raises(InputError, match="--column price="):
        read(table, **hints)
    assert read(table, columns={"price": heading}, **hints)[0].product.price == 5


def test_a_date_in_the_future_is_refused(read):
    with pytest.raises(InputError, match="line 2: its date, 14 March 2062, is in the future"):
        read(f"{HEADER}\n14.03.62,a,Lamp,5,USD")


def test_a_cells_format_names_its_currency(tmp_path):
    path = tmp_path / "prices.xlsx"
    formats = ['"£"#,##0.00', "[$£-809]#,##0.00;[Red]-#,##0.00", '#,##0.00\\ "zł"', "[$$-1009]#,##0.00", "0.00"]
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("B2", ["Name", "Price"])
        for number, code in enumerate(formats):
            sheet.write(2 + number, 1, f"Lamp {number}")
            sheet.write(2 + number, 2, 1.299, workbook.add_format({"num_format": code}))

    products = [row.product for row in read_rows(path, SAVED, shop="a", currency="EUR")]

    assert [product.currency for product in products] == ["GBP", "GBP", "PLN", "CAD", "EUR"]
    assert {product.price for product in products} == {Decimal("1.299")}


def test_an_ods_cell_names_its_currency(tmp_path):
    def row(*cells):
        return "<table:table-row>" + "".join(f"<table:table-cell {cell}/>" for cell in cells) + "</table:table-row>"

    text, spaces = 'office:value-type="string" office:string-value="{}"'.format, ("office", "table")
    rows = row(text("Name"), text("Price"))
    rows += row(text("Lamp"), 'office:value-type="currency" office:currency="GBP" office:value="5"')
    names = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in spaces)
    sheet = f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
    with ZipFile(tmp_path / "prices.ods", "w") as parts:
        parts.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        parts.writestr("META-INF/manifest.xml", "<manifest/>")
        parts.writestr("content.xml", f"<office:document-content {names}>{sheet}</office:document-content>")

    [lamp] = read_rows(tmp_path / "prices.ods", SAVED, shop="a", currency="EUR")

    assert lamp.product == Product("Lamp", 5, currency="GBP")


@pytest.mark.parametrize("mark", [None, ".", ","])
@pytest.mark.parametrize("text", ["0", "007", "1299", "1.5", "1.50", "0.05", "1299.00"])
def test_a_plain_amount_is_read_as_any_other_is(text, mark):
    assert split_amount(text) == (split_amount(f"{text} EUR")[0], "")
    assert str(read_amount(text, mark, "EUR")) == str(read_digits(text, mark))
