import pytest

from tests.mining.pages import grid, mined

HERE = "https://shop.example.com/list?page=2"
THIRD = "https://shop.example.com/list?page=3"


def link(page, text, attributes=""):
    return f'<a href="?page={page}" {attributes}>{text}</a>'


@pytest.mark.parametrize(
    "pager",
    [
        link(3, "", 'rel="next"'),
        link(1, "Previous") + link(3, "Next") + link(9, "Last"),
        link(1, "« Zurück") + link(3, "Weiter »"),
        link(3, "次へ"),
        link(3, "Следующая"),
        link(1, "‹") + link(3, "›") + link(9, "»"),
        link(3, "<svg></svg>", 'aria-label="Página siguiente"'),
        link(3, '<img src="/go.gif" alt="next">'),
        link(3, '<i class="icon-chevron-right"></i>'),
        link(3, "Load more"),
        link(1, "1") + "<b>2</b>" + link(3, "3") + link(4, "4") + link(3, "Næsta síða"),
        link(1, "1") + link(2, "2", 'aria-current="page"') + link(3, "3"),
        link(1, "Newer posts", 'class="next"') + link(3, "Older posts", 'class="previous"'),
    ],
)
def test_next_page(pager):
    assert mined(f"{grid()}<div>{pager}</div>", url=HERE).next_page == THIRD


def test_a_link_in_the_head():
    assert mined(grid(), url=HERE, head='<link rel="next" href="/list?page=3">').next_page == THIRD


@pytest.mark.parametrize("text", ["Next", "Next page", "Suivant", "下一页"])
def test_a_cursor_needs_no_number(text):
    assert (
        mined(f'{grid()}<a href="?after=x7">{text}</a>', url=HERE).next_page == "https://shop.example.com/list?after=x7"
    )


@pytest.mark.parametrize(
    "pager",
    [
        link(1, "1") + "<b>2</b><span>Next</span>",
        link(1, "Previous") + link(2, "Next"),
        link(1, "1") + link(3, "Next", 'class="disabled"'),
        '<a href="/blog/kettles" rel="next">Next post</a>',
        '<a href="/delivery">Next day delivery</a>',
        '<a href="/c/pans">Show more</a>',
        '<a href="#" class="carousel-next">›</a>',
        '<a href="https://other.example.org/?page=3">Next</a>',
    ],
)
def test_no_next_page(pager):
    assert mined(f"{grid()}<div>{pager}</div>", url=HERE).next_page is None


@pytest.mark.parametrize(
    "control",
    [
        link(3, "Načíst dalších 24"),
        link(3, "Load more products"),
        '<button data-url="/list?page=3"><span>Weitere Artikel laden</span></button>',
        '<a href="#" data-href="?page=3">Show 24 more</a>',
        '<div data-next-url="/list?page=3"><button>Voir plus</button></div>',
        "<button onclick=\"location.href='/list?page=3'\">Cargar más</button>",
        '<button hx-get="/list?page=3">Load more</button>',
        '<form action="/list"><button name="page" value="3">Toon meer</button></form>',
    ],
)
def test_load_more_that_carries_an_address(control):
    assert mined(f"{grid()}<div>{control}</div>", url=HERE).next_page == THIRD


@pytest.mark.parametrize(
    "control",
    [
        "<button>Load more</button>",
        '<button data-url="/list?page=3" disabled>Load more</button>',
        '<button data-url="/reviews?page=3">Load more reviews</button>',
        '<form method="post"><button name="page" value="3">Load more</button></form>',
    ],
)
def test_load_more_that_leads_to_no_next_page(control):
    assert mined(f"{grid()}<div>{control}</div>", url=HERE).next_page is None


@pytest.mark.parametrize(
    ("last", "kept"),
    [("Page 7", ()), ("Seite 7 von 9", ()), ("Lamps – Page 7", ("Lamps",)), ("Front Page 7", ("Front Page 7",))],
)
def test_a_page_number_is_no_category(last, kept):
    trail = f'<nav class="breadcrumb"><a href="/">Home</a> / <a href="/shop">Shop</a> / {last}</nav>'
    page = mined(f"{trail}<h1>Lamps (page 7)</h1>{grid()}")
    assert (page.breadcrumbs, page.heading) == (("Home", "Shop", *kept), "Lamps")
