"""A shop with lists and items' own pages, which a test changes between crawls."""

from tests.support.crawling import card, home_page, html_page, item_page


def item_path(name):
    return f"/item/{name.lower().replace(' ', '-')}"


class Storefront:
    """Call it with a request. `lists` has the goods of each list's path, and `special` outranks any page.

    `draw_card` and `draw_item` take a name and its price.
    """

    def __init__(self, lists, draw_card=card, draw_item=item_page, page_size=100):
        self.lists = {path: dict(prices) for path, prices in lists.items()}
        self.draw_card, self.draw_item, self.page_size = draw_card, draw_item, page_size
        self.special = {}

    @property
    def prices(self):
        return {name: price for prices in self.lists.values() for name, price in prices.items()}

    def __call__(self, asked):
        if asked.target in self.special:
            page = self.special[asked.target]
            return page(asked) if callable(page) else page
        if asked.path == "/":
            return home_page(*self.lists)
        if asked.path in self.lists:
            return self.list_page(asked.path, int(asked.query.get("page", 1)))
        return next((self.draw_item(*one) for one in self.prices.items() if item_path(one[0]) == asked.path), None)

    def list_page(self, path, number=1):
        rest = list(self.lists[path].items())[(number - 1) * self.page_size :]
        cards = "".join(self.draw_card(*one) for one in rest[: self.page_size])
        pager = f'<nav><a rel="next" href="{path}?page={number + 1}">Next</a></nav>' if rest[self.page_size :] else ""
        return html_page(path.rpartition("/")[2].title(), f"<ul>{cards}</ul>{pager}")


def item_requests(server):
    return [target for target in server.targets if target.startswith("/item/")]
