"""The web site of a simulated shop."""

import json
from decimal import Decimal

from tests.support.server import Reply, redirect

_PAGE_SIZE = 4
_CARDS = (
    '<li class="item"><a href="{url}"><img src="{photo}" alt=""><h3>{name}</h3></a><p>{price}</p><p>{stock}</p></li>',
    '<article class="tile"><figure><img src="{photo}" alt=""></figure><div><h2><a href="{url}">{name}</a></h2>'
    '<div class="amount">{price}</div><small>{stock}</small></div></article>',
)
_LISTS = ('<ul class="products">{}</ul>', '<section class="grid">{}</section>')


class Website:
    """Answers a request with the shop's page, as it is today."""

    def __init__(self, shop):
        self.shop = shop

    def __call__(self, asked):
        shop, path = self.shop, asked.path
        if path == "/robots.txt":
            return None
        if shop.fault == "outage":
            return Reply("<h1>Forbidden</h1>", 403)
        if path == "/":
            return self._page("Welcome", "<p>We have furnished homes for many years, and deliver to your door.</p>")
        if path[1:] in shop.categories:
            return self._category(shop.categories.index(path[1:]), int(asked.query.get("page", 1)))
        if (target := shop.redirects.get(path)) is not None:
            return redirect(f"/{shop.categories[target]}" if isinstance(target, int) else _address(target), 301)
        item = next((item for item in reversed(shop.items) if _address(item) == path), None)
        return item and (self._ending(item) if item.ending else self._item(item))

    def _page(self, title, main):
        menu = "".join(
            f'<li><a href="/{slug}">{slug.partition("-")[0].title()}</a></li>' for slug in self.shop.categories
        )
        return (
            f'<!doctype html><html lang="en"><title>{title}</title><header><nav><ul>{menu}</ul></nav></header>'
            f"<main><h1>{title}</h1>{main}</main>"
        )

    def _not_found(self):
        return self._page("Page not found", "<p>Sorry, we could not find the page that you asked for.</p>")

    def _shown(self, item, amount):
        if self.shop.fault == "without tax":
            amount /= Decimal("1.2")
        return f"{amount / (100 if item.model == self.shop.misprint else 1):.2f}"

    def _price(self, item, offer):
        now = f"${self._shown(item, offer.price)}"
        was = offer.regular_price and f"<del>${self._shown(item, offer.regular_price)}</del> <ins>{now}</ins>"
        return f"{was or now} <small>{'excl.' if self.shop.fault == 'without tax' else 'incl.'} VAT</small>"

    def _card(self, item):
        cheapest = min(item.live.values(), key=lambda offer: offer.price)
        if None in item.offers:
            price, stock = self._price(item, cheapest), _stock(cheapest)
        else:
            price, stock = f"From ${self._shown(item, cheapest.price)}", "Select options"
        card = _CARDS[self.shop.design % len(_CARDS)]
        return card.format(url=_address(item), photo=_photo(item), name=item.name, price=price, stock=stock)

    def _category(self, number, page):
        shop, items = self.shop, self.shop.listed(number)
        if number == 0 and shop.fault == "list not found":
            return self._not_found()
        if number == 0 and shop.fault == "list redirected":
            return redirect(f"/{shop.categories[1]}")
        if page > 1 and shop.fault == "reordering":
            items = [items[-1], *items[:-1]]
        rest, slug = items[(page - 1) * _PAGE_SIZE :], shop.categories[number]
        cards = _LISTS[shop.design % len(_LISTS)].format("".join(map(self._card, rest[:_PAGE_SIZE])))
        pager = f'<nav><a rel="next" href="/{slug}?page={page + 1}">Next</a></nav>' if rest[_PAGE_SIZE:] else ""
        return self._page(slug.partition("-")[0].title(), cards + pager)

    def _ending(self, item):
        others = self.shop.listed(item.category)
        if item.ending == "discontinued":
            shelf = f"<h2>You may also like</h2><ul>{''.join(map(self._card, others[:3]))}</ul>"
            return self._page(item.name, f"<p>This product has been discontinued.</p>{shelf}")
        return {
            "not found": None,
            "replaced": None,  # and its successor has since moved
            "soft not found": self._not_found(),
            "to category": redirect(f"/{self.shop.categories[item.category]}", 301),
            "to another item": redirect(_address(others[0]), 301),
        }[item.ending]

    def _item(self, item):
        sizes = list(item.live)
        chosen = sizes[item.preselected % len(sizes)]
        offer = item.live[chosen]
        data = {"@context": "https://schema.org", "@type": "Product", "name": item.name, "image": _photo(item)}
        form = "<button>Add to cart</button>" if offer.in_stock else ""
        if chosen:
            variants = [
                {"@type": "Product", "name": f"{item.name} {size}", "size": size, "offers": self._data(item, each)}
                for size, each in item.live.items()
            ]
            data |= {"@type": "ProductGroup", "variesBy": "https://schema.org/size", "hasVariant": variants}
            options = "".join(f"<option{' selected' * (size == chosen)}>{size}</option>" for size in sizes)
            form = f'<label>Size <select name="size">{options}</select></label>{form}'
        else:
            data["offers"] = self._data(item, offer)
        return self._page(
            item.name,
            f'<img src="{_photo(item)}" alt=""><p>{self._price(item, offer)}</p><p>{_stock(offer)}</p>'
            f'<form>{form}</form><script type="application/ld+json">{json.dumps(data)}</script>',
        )

    def _data(self, item, offer):
        stock = f"https://schema.org/{'InStock' if offer.in_stock else 'OutOfStock'}"
        return {
            "@type": "Offer",
            "price": self._shown(item, offer.price),
            "priceCurrency": "USD",
            "availability": stock,
        }


def _address(item):
    return f"/product/{item.slug}"


def _photo(item):
    return f"/photos/{item.model.lower()}.jpg"


def _stock(offer):
    return "In stock" if offer.in_stock else "Out of stock"
