import io

from python_calamine import CalamineWorkbook

import webominer
from tests.support.selling import OURS


def test_a_range_watch_tells_once_of_each_rival_that_begins_to_undercut(seller, ntfy):
    seller("watch", "add", "--undercut", "--brand", "Acme", "--notify", ntfy.url)

    seller.rival("Ames", 0.5, Kettle=46, Toaster=29, Whisk=4)
    seller.rival("Ames", 0.4, Kettle=45, Toaster=31, Whisk=3)
    seller.rival("Bolt", 0.3, Kettle="40 out")
    seller.rival("Ames", 0.2, Kettle=4, Toaster=28)
    seller.rival("Ames", Kettle=45, Toaster=28)

    assert [message["title"] for message in ntfy.received] == [
        "Your Acme products: 2 rival offers now undercut you",
        "Acme Toaster: €28.00 at Ames, undercutting your €30.00",
    ]
    assert "https://ames.example/Kettle" in ntfy.received[0]["message"]


def test_the_own_shop_sets_off_no_watch_on_a_product(seller):
    seller.rival("Ames", 0.5, Kettle=55)
    seller("watch", "add", "Kettle", "--below", "52", "--drop", "5", "--new-low")
    seller("watch", "add", "Whisk", "--below", "9")

    assert "Alert" not in seller.load("Ours", OURS.replace("50.00", "40.00")).err
    assert seller.rival("Ames", Kettle=51).err.count("€51.00 at Ames") == 3


def test_an_edited_watch_keeps_its_number_and_fires_by_its_new_condition(seller, run, webhook):
    seller.rival("Ames", Kettle=43, Whisk=4)
    seller("watch", "add", "Kettle", "--below", "40")
    seller("watch", "add", "--under-map", "--by", "10", "--category", "Kettles")
    assert seller("watch", "check").err.startswith("No new alert")

    seller("watch", "edit", "1", "--below", "43", "--notify", webhook.url)
    seller("watch", "edit", "2", "--by", "0", "--category", "")

    assert seller("watch", "check").err.count("Alert:") == 2
    assert len(webhook.received) == 1
    with webominer.open_warehouse() as prices:
        prices.edit_watch(1, notify=())
        prices.edit_watch(2, undercut=True, brand="Zephyr")
        assert prices.check_watches() == ["Zephyr Whisk: €4.00 at Ames, undercutting your €5.00"]
    assert [(row["id"], row["condition"], row["notify"]) for row in seller.rows("watch", "list")] == [
        (1, "at or below €43.00", []),
        (2, "a rival undercuts you", []),
    ]
    for wrong in (("1", "--undercut"), ("2", "--below", "5"), ("3", "--below", "5"), ("2", "--brand", "Nobody")):
        assert run("watch", "edit", *wrong).code == 2


def test_the_digest_by_mail_keeps_page_text_as_text_and_is_sent_again_whole(seller, mailbox, ntfy, run):
    name = "=Acme <b>Kettle</b> & Co"
    seller.load("Ames", f"gtin,name,price,url\n4006381333931,{name},49,https://ames.example/k?a=1&b=2", 0.5)
    seller("notify", "digest", mailbox.url, ntfy.url)
    seller("watch", "add", "--under-map", "--notify", mailbox.url)
    mailbox.up = False
    seller.load("Ames", f"gtin,name,price,url\n4006381333931,{name},43,https://ames.example/k?a=1&b=2")
    mailbox.up = True

    seller("watch", "check")

    [mail], [note] = mailbox.received, ntfy.received
    html, text = (mail.get_body([kind]).get_content() for kind in ("html", "plain"))
    assert '<a href="https://ames.example/k?a=1&amp;b=2">=Acme &lt;b&gt;Kettle&lt;/b&gt; &amp; Co</a> at Ames' in html
    for plain in (" ".join(text.split()), " ".join(note["message"].split())):
        assert "€49.00 to €43.00 (-12.2%) https://ames.example/k?a=1&b=2" in plain
        assert "under the MAP of €44.00" in plain
    [attached] = mail.iter_attachments()
    changes = CalamineWorkbook.from_filelike(io.BytesIO(attached.get_content())).get_sheet_by_name("Changes")
    assert changes.to_python()[1][1:4] == ["Price drop", "Ames", name]
    assert seller.rows("sql", "SELECT count(workbook) AS kept FROM alerts") == [{"kept": 0}]
