import json

import pytest

from tests.support.crawling import card, goods, html_page, item_page, list_page
from tests.support.server import Reply, redirect
from tests.support.storefront import Storefront, item_path, item_requests

LAMPS = goods("lamp", 6)
POT = "Tern stovetop pot"


def page_with_variants(sizes):
    offers = {size: {"@type": "Offer", "price": price, "priceCurrency": "USD"} for size, price in sizes.items()}
    variants = [{"@type": "Product", "size": size, "sku": f"P{size[0]}", "offers": offers[size]} for size in sizes]
    data = json.dumps({"@context": "https://schema.org", "@type": "ProductGroup", "name": POT, "hasVariant": variants})
    body = (
        f'<p>${min(sizes.values())}</p><button>Add to cart</button><script type="application/ld+json">{data}</script>'
    )
    return html_page(POT, body)


@pytest.mark.parametrize("shown", ["$24.00 – $31.00", "From $24.00"])
def test_an_item_whose_card_shows_a_range_is_opened_on_every_crawl(serve, crawler, shown):
    shop = Storefront({"/c/all": LAMPS | {POT: "24.00"}}, lambda *one: card(*one).replace("$24.00", shown))
    server = serve(shop)
    for dearer, changed in (("31.00", 0), ("33.00", 1)):
        shop.special[item_path(POT)] = page_with_variants({"3 Cup": "24.00", "6 Cup": dearer})
        server.log.clear()
        report = crawler(server.url)
        assert crawler.prices() == LAMPS | {f"{POT} 3 Cup": "24.00", f"{POT} 6 Cup": dearer}
        assert (report.changed, report.gone, report.audit.disagreements) == (changed, 0, ())
        assert item_requests(server).count(item_path(POT)) == 1


def test_an_audit_that_finds_variants_which_the_cards_hide_says_so(serve, crawler):
    server = serve(shop := Storefront({"/c/all": goods("lamp") | {POT: "24.00"}}))
    shop.special[item_path(POT)] = page_with_variants({"3 Cup": "24.00", "6 Cup": "31.00"})
    assert "--details" in crawler(server.url).warnings[0]


def test_details_are_read_again_conditionally_where_the_list_shows_no_stock(serve, crawler):
    sold_out = set()

    def draw(name, price):
        if name in sold_out:
            return html_page(name, f"<p>${price}</p><p>Out of stock</p><button disabled>Add to cart</button>")
        return Reply(item_page(name, price), headers={"ETag": '"1"'})

    server = serve(Storefront({"/c/lamps": LAMPS}, draw_item=draw))
    crawler(server.url, details=True)
    sold_out.add("Oak lamp 5")
    server.log.clear()
    assert crawler(server.url, details=True).changed == 1
    assert [asked.headers["If-None-Match"] for asked in server.log if "/item/" in asked.target] == ['"1"'] * 6


def test_a_link_that_redirects_to_another_product_does_not_give_its_price(serve, crawler):
    server = serve(shop := Storefront({"/c/lamps": LAMPS}))
    shop.special |= {item_path("Oak lamp 5"): redirect("/hose"), "/hose": item_page("Garden hose", "9.00")}
    crawler(server.url, details=True)
    assert crawler.prices() == LAMPS


def test_parameters_that_only_name_the_list_are_learned_and_make_no_second_offer(serve, crawler):
    numbers = {name: number for number, name in enumerate(LAMPS)}

    def shop(asked):
        if asked.path == "/p":
            name = list(LAMPS)[int(asked.query["id"])]
            canonical = f'<link rel="canonical" href="{server.url}/p?id={numbers[name]}"><title>'
            return item_page(name, LAMPS[name]).replace("<title>", canonical)
        cards = "".join(card(name, LAMPS[name], f"/p?id={numbers[name]}&{next(ways)}") for name in LAMPS)
        cards = cards.replace("/photos/", f"/photos{asked.path}/")
        return html_page("Lamps", f"<ul>{cards}</ul>", ["/c/lamps", "/c/lights"]) if "." not in asked.path else None

    ways = (f"way={number}" for number in range(1000))
    server = serve(shop)
    assert [crawler(server.url).new for _ in range(2)] == [6, 0]
    assert sorted(offer["url"] for offer in crawler.export()) == [f"{server.url}/p?id={n}" for n in range(6)]


def test_a_parameter_that_tells_items_apart_is_kept_whatever_the_canonical_address_says(serve, crawler):
    def item(asked):
        name = list(LAMPS)[int(asked.query["no"])]
        return item_page(name, LAMPS[name]).replace("<title>", f'<link rel="canonical" href="{server.url}/p"><title>')

    cards = "".join(card(*one, f"/p?no={number}") for number, one in enumerate(LAMPS.items()))
    server = serve({"/": html_page("Lamps", f"<ul>{cards}</ul>"), "/p": item})
    assert [crawler(server.url).new for _ in range(2)] == [6, 0]
    assert len({offer["url"] for offer in crawler.export()}) == 6


def test_a_tracked_address_that_leads_to_a_list_from_the_first_stores_no_strangers(serve, crawler, tmp_path):
    server = serve({"/item/lamp": redirect("/c/lamps"), "/c/lamps": list_page(LAMPS)})
    (tmp_path / "urls.txt").write_text(f"{server.url}/item/lamp")
    assert "leads to a list" in crawler.command("--urls", tmp_path / "urls.txt", "--delay", 0).err
    assert crawler.prices() == {}
