"""Whether a card's item can be bought."""

import pytest

from tests.mining.pages import card, grid, mined


@pytest.mark.parametrize(
    ("extra", "availability"),
    [
        ("<p>Availability: Out Of Stock</p><button>Add to cart</button>", "OutOfStock"),
        ("<button>Add to cart</button><dl><dt>Stock</dt><dd>0</dd></dl>", "OutOfStock"),
        ("<button disabled>Add to cart</button>", "OutOfStock"),
        ('<a class="btn disabled">In den Warenkorb</a>', "OutOfStock"),
        ('<button aria-disabled="true"><span>Add to bag</span></button>', "OutOfStock"),
        ('<input type="submit" value="Add to cart" disabled>', "OutOfStock"),
        ("<button>Notify me</button>", "OutOfStock"),
        ("<p>Not available for pickup</p><button>Add to cart</button>", "InStock"),
        ("<p>Available</p>", "InStock"),
        ("<p>Select a size</p><button disabled>Add to cart</button>", None),
    ],
)
def test_the_stock_of_one_card_among_others_that_can_be_bought(extra, availability):
    cards = "".join(card(at, extra=extra if at == 1 else "<button>Add to cart</button>") for at in range(5))
    assert [one.availability for one in mined(f"<ul>{cards}</ul>").products[:2]] == ["InStock", availability]


def test_a_labelled_fact_holds_even_on_every_card():
    products = mined(grid(6, extra="<p>Availability: Out of stock</p><button>Add to cart</button>")).products
    assert {product.availability for product in products} == {"OutOfStock"}
