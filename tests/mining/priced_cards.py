"""Lists of six cards whose amounts follow a template. Each reader gives the second card's product."""

from tests.mining.pages import card, mined


def filled(template, at):
    """In the second card {p} is 48, {lo} 41, {hi} 60, {net} 40 and {half} 24."""
    return template.format(p=36 + 12 * at, lo=31 + 10 * at, hi=45 + 15 * at, net=30 + 10 * at, half=18 + 6 * at)


def in_every_card(template, after="", **options):
    cards = "".join(card(at, filled(template, at)) for at in range(6))
    products = mined(f"<ul>{cards}</ul>{after}", **options).products
    assert len(products) == 6
    return products[1]


def in_cards(chosen, template, plain, **options):
    cards = "".join(card(at, filled(template if at in chosen else plain, at)) for at in range(6))
    return mined(f"<ul>{cards}</ul>", **options).products[1]


def in_some_cards(template, **options):
    return in_cards({1, 4}, template, "<p>${p}</p>", **options)
