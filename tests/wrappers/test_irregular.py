"""A wrapper gives the products that mining does, however irregular a shop's list is."""

from random import Random

import pytest

import webominer
from tests.wrappers.test_corrections import NAMES

PARTS = [
    "<a href='/p/{n}'><img src='/{n}.jpg'></a>",
    "<h3><a href='/p/{n}'>{name} desk lamp</a></h3>",
    "<p class=price>${n}.50</p>",
]
EXTRAS = ["<ul>{sizes}</ul>", "<span class=b>New</span>", "<p>Save ${n}</p>", "<s>$9{n}.00</s>", "<p>From</p>"]
FRAMES = [
    "<div class=c>%s</div>",
    "<div class=c><div>%s</div></div>",
    "<section><div class=c>%s</div></section>",
    "<article>%s</article>",
    "%s",
]


def irregular_page(seed):
    chance, cards = Random(seed), []
    extras, frames = chance.sample(EXTRAS, chance.randint(1, 4)), chance.sample(FRAMES, chance.randint(2, 3))
    for n, name in enumerate(NAMES, 10):
        parts = PARTS + [extra for extra in extras if chance.random() < 0.6]
        if seed % 2:
            chance.shuffle(parts)
        sizes = "".join(f"<li>{size}" for size in chance.choices(["S", "40", "Red"], k=chance.randint(1, 4)))
        cards.append((chance.choice(frames) % "".join(parts)).format(n=n, name=name, sizes=sizes))
    return f"<main><div class=grid>{''.join(cards)}</div></main>"


def offers(html, wrapper=None):
    return [(one.name, one.price) for one in webominer.extract(html, wrapper=wrapper).products]


@pytest.mark.parametrize("seed", range(24))
def test_the_usual_cards_are_learned_and_the_rest_are_mined(seed):
    html = irregular_page(seed)
    assert offers(html, webominer.learn(html)) == offers(html) != []
