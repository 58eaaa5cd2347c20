import pytest

from webominer.document import parse
from webominer.model import InputError
from webominer.vision.informative import find_data_region
from webominer.vision.stacking import stacked_layout
from webominer.vision.vips import segment

LAMPS = ["Arc lamp", "Desk lamp", "Floor lamp", "Wall lamp", "Clip lamp", "Night lamp"]


def card(name):
    badge = "<em>Sale</em>" if name == "Wall lamp" else ""
    return f"<div class=card><a href=/x><h3>{name}</h3></a>{badge}<div><p>$20</p><p>In stock</p></div></div>"


def page(listing):
    menu = "".join(f"<li><a href=/m>Department {number}</a></li>" for number in range(12))
    news = "".join(f"<li><h4>Story {number}</h4><time>Today</time></li>" for number in range(8))
    style = "<style>.row { display: flex } .card { width: 200px }</style>"
    return f"{style}<nav><ul>{menu}</ul></nav><main><h1>Lamps</h1>{listing}</main><aside><ol>{news}</ol></aside>"


LISTINGS = {
    "cards": "".join(map(card, LAMPS)),
    "rows of cards": "".join(f"<div class=row>{''.join(map(card, LAMPS[at : at + 2]))}</div>" for at in (0, 2, 4)),
    "table": "<table>" + "".join(f"<tr><td>{name}<td>$20<td>In stock" for name in LAMPS) + "</table>",
}


def first_lines(layout, *examples):
    return [record.text.splitlines()[0] for record in find_data_region(layout, segment(layout), examples).records]


@pytest.mark.parametrize("listing", LISTINGS)
def test_the_region_is_the_list_that_the_examples_come_from(layout_of, listing):
    html = page(LISTINGS[listing])
    for layout in layout_of(html), stacked_layout(parse(html).tree):
        assert first_lines(layout, "desk LAMP", "Clip lamp, $20") == LAMPS
        assert first_lines(layout, "Arc lamp") == LAMPS
        assert first_lines(layout, "Story 3") == [f"Story {number}" for number in range(8)]


def test_an_example_that_is_not_on_the_page_is_named():
    layout = stacked_layout(parse(page(LISTINGS["cards"])).tree)
    with pytest.raises(InputError, match="does not show 'Oil lamp'"):
        first_lines(layout, "Oil lamp")
