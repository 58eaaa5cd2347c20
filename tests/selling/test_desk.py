"""The seller's day as a whole, with rivals that are crawled."""

import csv
import io
from decimal import Decimal
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from tests.support.selling import Seller
from webominer.crawler.config import read_addresses


def test_from_an_empty_folder_to_a_mailed_report_and_a_price_file(run, db, shops, mailbox, monkeypatch):
    monkeypatch.setenv("WEBOMINER_DB", str(db))
    seller, depot = Seller(run), shops[0]
    monitor, keyboard = depot.listings["24MR410"], depot.listings["K385"]
    Path("ours.csv").write_text(
        "SKU;Name;EAN;Brand;Price;Cost;MAP\n"
        f"M-1;LG 24MR410 Monitor;{monitor.item.gtin};LG;150,00;80,00;110,00\n"
        "K-2;House keyboard, grey;;;20,00;10,00;\n"
    )
    Path("rivals.csv").write_text(f"My SKU,Address\n,{depot.item_url(monitor)}\nk-2,{depot.item_url(keyboard)}\n")
    Path("rules.toml").write_text("undercut = 0.01\nmin_margin = 20\nending = 0.99\n")
    monkeypatch.setenv("MAIL", mailbox.url)
    depot.update("K385", price=Decimal("44.50"), regular_price=None)

    seller("load", "ours.csv", "--shop", "Ours", "--currency", "USD")
    seller("crawl", "--urls", "rivals.csv", "--delay", "0")
    seller("reprice", "--own", "Ours", "--rules", "rules.toml", "--save")
    seller("shop", "rename", depot.url, "Depot")
    seller("notify", "digest", "${MAIL}")
    seller("watch", "add", "--under-map")
    depot.update("24MR410", price=Decimal("104.00"))
    seller("crawl", "--urls", "rivals.csv", "--delay", "0")
    seller("reprice", "--format", "woocommerce", "-o", "prices.csv")

    with Path("prices.csv").open() as file:
        assert {row["SKU"]: row["Regular price"] for row in csv.DictReader(file)} == {"M-1": "110.99", "K-2": "43.99"}
    assert [shop["name"] for shop in seller.rows("shop", "list")] == ["Depot", "Ours"]
    [mail] = mailbox.received
    assert mail["Subject"] == "Prices: alerts 1, price drops 1"
    assert f'<a href="{depot.item_url(monitor)}">' in mail.get_body(["html"]).get_content()
    assert "1 to raise, 1 to lower" in mail.get_body(["plain"]).get_content()
    [attached] = mail.iter_attachments()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(attached.get_content()))
    assert workbook.sheet_names[:5] == ["Position", "New prices", "Under MAP", "Rivals sold out", "Not in your range"]
    headings, violation = workbook.get_sheet_by_name("Under MAP").to_python()
    assert dict(zip(headings, violation, strict=True)).items() >= {"Rival": "Depot", "Their price": 104}.items()

    seller("report", "mail")
    assert len(mailbox.received) == 2


def test_a_tie_outranks_matching_follows_its_file_and_stays_undone(run, shops):
    seller, depot = Seller(run), shops[0]
    monitor = depot.listings["24MR410"]
    depot.update("24MR410", price=Decimal(100))

    def tie(sku):
        Path("rivals.csv").write_text(f"url,sku\n{depot.item_url(monitor)},{sku}\n")
        return seller("crawl", "--urls", "rivals.csv", "--delay", "0").err

    def followed():
        return [row["sku"] for row in seller.rows("reprice") if row["rival"]]

    assert "is not yet tied to B: no shop is marked as yours yet" in tie("B")
    seller.load("Ours", f"sku,name,gtin,price\nA,LG 24MR410,{monitor.item.gtin},90\nB,Screen,,80\nC,Display,,70")
    seller("position", "--own", "Ours")
    assert followed() == ["B"]
    tie("C")
    assert followed() == ["C"]
    seller("matches", "undo", seller.rows("matches", "--decided")[0]["ruling_id"])
    tie("C")
    assert followed() == ["A"]
    assert "is not yet tied to Z: no product has that SKU in your range" in tie("Z")


@pytest.mark.parametrize(
    ("text", "skus"),
    [
        ("url\nhttps://a.example/1", None),
        ("Rival SKU,url\n77,https://a.example/1", None),
        ('Our rivals\n\nSKU;Our item no.;Link\n77;="007";https://a.example/1', ("007",)),
        ("link\tsku\nhttps://a.example/1\tA\nhttps://a.example/1\tB", ("A", "B")),
        ("url,sku\nhttps://a.example/1", ()),
        ('sku,name,url\nA,24" screen,\nB,"Two\nlines",https://a.example/1\nC,Lamp,', ("B",)),
    ],
)
def test_only_a_column_of_own_skus_ties_an_address(tmp_path, text, skus):
    (path := tmp_path / "rivals.csv").write_text(text)

    assert read_addresses(path) == {"https://a.example/1": skus}


def test_a_renamed_shop_keeps_its_history_and_answers_to_its_old_name(seller, run):
    seller.rival("Ames", 1, Kettle=46)

    seller("shop", "rename", "ames", "Ames & Sons")
    seller.rival("Ames", Kettle=45)

    assert [(row["shop"], row["kind"]) for row in seller.rows("changes")] == [("Ames & Sons", "price_drop")]
    for name in ("OURS", " ", "https://ames.example"):
        assert run("shop", "rename", "Ames", name).code == 2
    seller("shop", "rename", "Ours", "Ames")
    assert [(shop["name"], shop["own"]) for shop in seller.rows("shop", "list")] == [
        ("Ames", True),
        ("Ames & Sons", False),
    ]
