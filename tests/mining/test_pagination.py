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
