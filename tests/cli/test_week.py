"""An analyst's week: five rivals crawled each night over HTTP, and the reports read each morning."""

import json
from pathlib import Path

from tests.support.crawling import html_page, list_page
from tests.support.server import Reply

LAPTOP, MONITOR = "Norra NB-1400 Laptop", "Vista VM-2700 Monitor"
USUAL = {LAPTOP: 1299, MONITOR: 249, "Tacto TK-87 Keyboard": 59, "Sono SH-300 Headset": 89, "Lumo LW-20 Webcam": 39}
RIVALS = {"Ames": 0, "Bolt": 10, "Crane": 20, "Dove": 30, "Elm": 40}  # what each asks above the usual price


class Rival:
    def __init__(self, premium):
        self.prices = {name: f"{price + premium:,}.00" for name, price in USUAL.items()}
        self.down = self.redesigned = False

    def __call__(self, asked):
        if asked.path != "/":
            return None
        if self.down:
            return Reply("Back soon", 500)
        return self.table() if self.redesigned else list_page(self.prices)

    def table(self):
        rows = "".join(
            f'<tr><td class="amount">${price}</td><td><a href="/item/{name.lower().replace(" ", "-")}">{name}</a></td>'
            f'<td><img src="/new/{number}.jpg" alt="{name}"></td><td><button>Add to cart</button></td></tr>'
            for number, (name, price) in enumerate(reversed(self.prices.items()))
        )
        return html_page("Our new shop", f"<table>{rows}</table>")


class Analyst:
    def __init__(self, run, db, webhook):
        self.run = lambda *args: run(*args, "--db", db)
        self.webhook = webhook

    def read(self, *args):
        return json.loads(self.run(*args, "--format", "json").out)

    def night(self):
        """The exit code, and the digest's lines."""
        before = len(self.webhook.received)
        code = self.run("crawl", "--config", "shops.toml").code
        digests = [message for message in self.webhook.received[before:] if message["title"].startswith("Prices:")]
        assert len(digests) <= 1
        sections = [section for message in digests for section in message["message"].split("\n\n")]
        news = [section for section in sections if not section.startswith(("Position of", "Undercut the most"))]
        return code, [line for section in news for line in section.splitlines() if not line.startswith("  http")]

    def position(self):
        rows = {row["name"]: row for row in self.read("position")}
        assert all(len(row["rivals"]) == len(RIVALS) for row in rows.values())
        return [(rows[name]["cheapest_rival"], rows[name]["gap"], rows[name]["rank"]) for name in (LAPTOP, MONITOR)]

    def history(self):
        """The prices of each offer that has had more than one interval."""
        prices = {}
        for row in self.read("export", "history"):
            prices.setdefault((row["shop"], row["name"]), []).append(row["price"])
        assert len(prices) == len(USUAL) * (len(RIVALS) + 1)
        return {offer: own for offer, own in prices.items() if len(own) > 1}

    def troubles(self):
        return {shop["shop"]: shop["health"] for shop in self.read("status")["shops"] if shop["problem"]}


def test_a_week(run, sqlite_db, serve, webhook):
    rivals = {name: Rival(premium) for name, premium in RIVALS.items()}
    sites = (f'[[shop]]\nname = "{name}"\nstart = "{serve(rival).url}/"\ndelay = 0\n' for name, rival in rivals.items())
    Path("shops.toml").write_text("".join(sites))
    Path("ours.csv").write_text("name;price\n" + "".join(f"{name};{price + 5},00\n" for name, price in USUAL.items()))
    analyst = Analyst(run, sqlite_db, webhook)
    usual = [("Ames", "5.00", 2), ("Ames", "5.00", 2)]
    on_sale = [("Ames", "5.00", 2), ("Crane", "55.00", 3)]
    sale = {("Crane", MONITOR): ["269.00", "199.00"]}

    # Monday: setting up.
    analyst.run("load", "ours.csv", "--shop", "Ours", "--currency", "USD")
    assert analyst.night() == (0, [])
    analyst.run("position", "--own", "Ours")
    analyst.run("notify", "digest", webhook.url + "/digest")
    for product in (LAPTOP, MONITOR):
        assert analyst.run("watch", "add", product, "--drop", 10, "--notify", webhook.url).code == 0
    assert (analyst.position(), analyst.history()) == (usual, {})

    # Tuesday: a real sale.
    rivals["Crane"].prices[MONITOR] = "199.00"
    code, digest = analyst.night()
    assert (code, digest[-2:]) == (0, ["Price drops", f"- {MONITOR} at Crane: $269.00 to $199.00 (-26.0%)"])
    assert (analyst.position(), analyst.history()) == (on_sale, sale)

    # Wednesday: a shop is down, and nothing of it is taken for gone.
    rivals["Ames"].down = True
    code, digest = analyst.night()
    assert (code, digest[0], len(digest)) == (3, "Shops in trouble", 2)
    assert analyst.troubles() == {"Ames": "failed"}
    assert (analyst.position(), analyst.history()) == (on_sale, sale)

    # Thursday: it is back, and another has a new design.
    rivals["Ames"].down, rivals["Bolt"].redesigned = False, True
    assert analyst.night() == (0, [])
    assert analyst.troubles() == {}
    assert analyst.read("runs", "--shop", "Bolt")[0]["offers"] == len(USUAL)
    assert (analyst.position(), analyst.history()) == (on_sale, sale)

    # Friday: 1,299 shows as 12.99.
    rivals["Ames"].prices[LAPTOP] = "12.99"
    assert analyst.night() == (0, ["Held for review", f"- {LAPTOP} at Ames: read as $12.99, against $1,299.00 (jump)"])
    assert (analyst.position(), analyst.history()) == (on_sale, sale)

    # Saturday: the price is itself again.
    rivals["Ames"].prices[LAPTOP] = "1,299.00"
    assert analyst.night() == (0, [])
    assert analyst.read("quarantine") == []
    assert (analyst.position(), analyst.history()) == (on_sale, sale)

    # Sunday: the sale ends.
    rivals["Crane"].prices[MONITOR] = "269.00"
    assert analyst.night() == (0, ["Price rises", f"- {MONITOR} at Crane: $199.00 to $269.00 (+35.2%)"])
    assert (analyst.position(), analyst.history()) == (usual, {("Crane", MONITOR): ["269.00", "199.00", "269.00"]})

    [alert] = [message["title"] for message in webhook.received if not message["title"].startswith("Prices:")]
    assert alert.startswith(f"{MONITOR}: $199.00 at Crane")
