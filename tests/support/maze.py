"""A generated shop with everything that wastes a crawler's requests."""

import math
import random
import secrets
from dataclasses import dataclass
from urllib.parse import urlencode

from tests.support.server import Reply

PAGE_SIZE = 24
# The same shop twice: in words that the crawler knows, and in words that tell it nothing.
TELLING = {"list": "category", "item": "product", "blog": "blog", "days": "calendar", "maker": "brand", "all": "all"}
TELLING |= {"sort": "sort", "colour": "color", "page": "page", "session": "PHPSESSID", "sale": "sale"}
OPAQUE = {"list": "hylly", "item": "tuote", "blog": "jutut", "days": "menot", "maker": "tekija", "all": "kaikki"}
OPAQUE |= {"sort": "jarj", "colour": "vari", "page": "sivu", "session": "kavija", "sale": "ale"}

_KINDS = "lamp chair desk shelf rug vase clock mirror kettle pan mug bowl towel pillow blanket tent stove rope bell fan"
_MAKERS = ("Alder", "Brook", "Cairn", "Dune", "Ember", "Fjord", "Grove", "Heath")
_COLOURS = ("red", "green", "blue", "black", "white")
_DEPARTMENTS = 4
_POSTS = 300
_PROSE = "We spent a long weekend trying it in the workshop, and wrote down what we learned along the way. " * 6


@dataclass(frozen=True)
class Good:
    number: int
    kind: str
    maker: str
    colour: str
    price: str

    @property
    def name(self):
        return f"{self.maker} {self.colour} {self.kind} M{self.number}"


class Maze:
    """Call it with a request. The home page leads through departments to categories."""

    def __init__(self, products=2000, words=TELLING, seed=1, sitemap=True, kinds=20):
        chance = random.Random(seed)
        self.words = words
        self.sitemap = sitemap
        self.kinds = _KINDS.split()[:kinds]
        weights = [chance.uniform(0.3, 2) for _ in self.kinds]
        self.goods = [
            Good(n, kind, chance.choice(_MAKERS), chance.choice(_COLOURS), f"{chance.randrange(5, 900)}.99")
            for n, kind in enumerate(chance.choices(self.kinds, weights, k=products), 1000)
        ]
        self._lists = {f"/{words['list']}/{kind}s": self._where(kind=kind) for kind in self.kinds}
        self._lists |= {f"/{words['maker']}/{maker.lower()}": self._where(maker=maker) for maker in _MAKERS}
        self._lists |= {f"/{words['sale']}": self.goods[::17], f"/{words['all']}": self.goods}
        self._items = {self._item_path(good): good for good in self.goods}

    @property
    def fewest_requests(self):
        """robots.txt, the home page, and the full pages of the list of everything."""
        return 2 + math.ceil(len(self.goods) / PAGE_SIZE)

    def _where(self, **wanted):
        return [good for good in self.goods if all(getattr(good, key) == value for key, value in wanted.items())]

    def _item_path(self, good):
        return f"/{self.words['item']}/{good.name.lower().replace(' ', '-')}"

    def __call__(self, asked):
        path, words = asked.path, self.words
        _, section, *rest = path.split("/")
        if path == "/robots.txt":
            return "User-agent: *\nDisallow: /private/\nDisallow: /*print=\n"
        if path == "/sitemap.xml" and self.sitemap:
            paths = [*self._lists, *self._items, *(f"/{words['blog']}/notes-on-day-{n}" for n in range(_POSTS))]
            entries = "".join(f"<url><loc>http://{asked.headers['Host']}{each}</loc></url>" for each in paths)
            return Reply(f"<urlset>{entries}</urlset>", headers={"Content-Type": "application/xml"})
        if path == "/":
            return self._page(
                "Everything for the house", f"<p>{_PROSE}</p><h2>Our picks</h2>{self._grid(self.goods[:8])}"
            )
        if path in self._items:
            good = self._items[path]
            return self._page(good.name, f"<p class=price>${good.price}</p><button>Add to cart</button><p>{_PROSE}</p>")
        if (base := "/".join(path.split("/")[:3])) in self._lists:
            return self._list(base, path, asked.query)
        if section == words["list"] and rest[0].startswith("floor"):
            kinds = self.kinds[int(rest[0][-1]) :: _DEPARTMENTS]
            return self._page("Department", _links({f"/{words['list']}/{kind}s": f"{kind}s" for kind in kinds}))
        return self._trap(section, rest, asked)

    def _trap(self, section, rest, asked):
        words = self.words
        if section == words["blog"]:
            at = int(asked.query.get(words["page"], 1)) if not rest else len(asked.path) + int(asked.path[-1])
            posts = "".join(
                f'<article><h2><a href="/{section}/notes-on-day-{n % _POSTS}">Notes on day {n}</a></h2>'
                f'<p>{_PROSE[:120]}</p><a href="/{section}/topic/t{n % 9}">Topic {n % 9}</a></article>'
                for n in range(10 * at, 10 * at + 10)
            )
            older = f'<a rel="next" href="/{section}?{words["page"]}={at + 1}">Next</a>'
            return self._page("From the workshop", f"<p>{_PROSE}</p>{posts}" if rest else posts + older)
        if section == words["days"]:
            month = int(asked.query.get("month", 24300))
            days = _links({f"/{section}?month={month}&day={day}": str(day) for day in range(1, 29)})
            turns = f'<a href="?month={month - 1}">Previous</a> <a rel="next" href="?month={month + 1}">Next</a>'
            return self._page("What is on", days + turns)
        if section == "showroom":
            return self._page("Showroom", f"<p>{_PROSE}</p>" + _links({"hall/": "Hall", "annex/": "Annex"}))
        if section == "club":
            session = f"{words['session']}={secrets.token_hex(16)}"
            return self._page("Club", _links({f"/club/{room}?{session}": room for room in ("bar", "den", "deck")}))
        return self._page("Small print", f"<p>{_PROSE}</p>") if section in ("about", "cart", "login") else None

    def _list(self, base, path, query):
        words, shown = self.words, self._lists[base]
        colour = query.get(words["colour"]) or path.removeprefix(base).strip("/")
        shown = [good for good in shown if good.colour == colour] if colour else shown
        shown = sorted(shown, key=lambda good: float(good.price)) if words["sort"] in query else shown
        pages = max(1, math.ceil(len(shown) / PAGE_SIZE))
        number = int(query.get(words["page"], 1))
        endless = len(base) % 3 == 0  # these lists offer a next page for ever, and repeat their last

        def with_(key, value):
            return f"{path}?{urlencode(query | {words.get(key, key): value})}"

        facets = {with_("colour", each): each for each in _COLOURS} | {f"{base}/{each}": each for each in _COLOURS}
        facets |= {with_("sort", "price"): "Cheapest first", with_("print", 1): "Print"}
        pager = _links({with_("page", n): str(n) for n in range(max(1, number - 2), min(pages, number + 2) + 1)})
        if number < pages or endless:
            pager += f'<a rel="next" href="{with_("page", number + 1)}">Next</a>'
        grid = self._grid(shown[(min(number, pages) - 1) * PAGE_SIZE :][:PAGE_SIZE])
        return self._page(base.rpartition("/")[2].title(), f"<aside>{_links(facets)}</aside>{grid}<nav>{pager}</nav>")

    def _grid(self, goods):
        cards = (
            f'<li class="card"><a href="{self._item_path(good)}"><img src="/img/{good.number}.jpg" alt="{good.name}">'
            f'</a><h3><a href="{self._item_path(good)}">{good.name}</a></h3><span class="price">${good.price}</span>'
            f'<a href="/cart?add={good.number}">Add to cart</a></li>'
            for good in goods
        )
        return f'<ul class="grid">{"".join(cards)}</ul>'

    def _page(self, title, main):
        words = self.words
        menu = {f"/{words['blog']}": "Stories", f"/{words['days']}": "What is on", "/showroom/": "Showroom"}
        menu |= {"/club/bar": "Club", f"/{words['sale']}": "Bargains"}
        menu |= {f"/{words['list']}/floor{n}": f"Floor {n}" for n in range(_DEPARTMENTS)}
        menu |= {f"/{words['all']}": "Everything", "/cart": "Cart", "/login": "Sign in"}
        foot = {f"/{words['maker']}/{maker.lower()}": maker for maker in _MAKERS}
        foot |= {"/about": "About", "/private/prices": "Staff"}
        return (
            f'<!doctype html><html lang="en"><title>{title}</title><header><nav>{_links(menu)}</nav></header>'
            f"<main><h1>{title}</h1>{main}</main><footer>{_links(foot)}</footer>"
        )


def _links(targets):
    return "<ul>" + "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in targets.items()) + "</ul>"
