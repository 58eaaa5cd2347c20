from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webominer import Product
from webominer.matching import Description
from webominer.matching.model import shipped_model
from webominer.matching.ordering import alike_together
from webominer.matching.rewording import is_reworded
from webominer.matching.words import by_token, chunks, squash, words

TEXTS = st.text("ab1. -_/\té中", max_size=20)


def described(side):
    return Description.of(Product(side) if isinstance(side, str) else Product(**side))


@given(TEXTS, st.sampled_from([words, chunks]))
def test_reading_a_name_in_parts_gives_what_reading_it_whole_does(text, read):
    assert list(by_token(read)(text)) == read(text)


@given(TEXTS)
def test_squashing_leaves_letters_and_digits(text):
    assert squash(text) == "".join(filter(str.isalnum, text))


@pytest.mark.parametrize(
    "pair",
    [
        ("Lavazza Oro Coffee Beans 1 kg", "Oro 1000g Coffee Beans by Lavazza"),
        ("Sony WH-1000XM5 Headphones Black", "Sony Headphones, schwarz, WH1000XM5"),
        ("Sony WH-1000XM5 Wireless Headphones", "Sony WH1000XM5 Wireless Noise Cancelling Headphones"),
        ("Sony WH-1000XM5 Wireless Headphones", {"name": "Sony Wireless Headphones", "mpn": "WH1000XM5"}),
    ],
)
def test_a_reworded_name_is_one_that_the_model_would_match(pair):
    a, b = map(described, pair)
    assert is_reworded(a, b)
    assert is_reworded(b, a)
    assert shipped_model().probability(a, b) > 0.5


@pytest.mark.parametrize(
    "pair",
    [
        ("Milk Chocolate", "Chocolate Milk"),
        ("Nike Free Shoe Black / White", "Nike Free Shoe White / Black"),
        ("Acme Case with Stand", "Acme Stand with Case"),
        ("Dyson Detect Vacuum", "Dyson Detect Animal Vacuum"),
        ("Sony Wireless Headphones", "Sony WH1000XM5 Wireless Headphones"),
        ("Sony ILCE6400 Camera Body", "Sony ILCE6400 Camera Kit"),
        ("Lavazza Oro Coffee Beans", "Oro Coffee Beans by Lavazza 1 kg"),
        ({"name": "Lego City Train", "price": Decimal(20)}, {"name": "City Train by Lego", "price": Decimal(150)}),
    ],
)
def test_anything_more_than_rewording_is_left_to_the_model(pair):
    a, b = map(described, pair)
    assert not is_reworded(a, b)
    assert not is_reworded(b, a)


def test_offers_that_share_a_rare_word_are_matched_side_by_side():
    names = ["Acme Zephyr Kettle", "Acme Borealis Kettle", "TV", "Kettle Borealis by Acme", "ACME ZEPHYR (steel)", ""]
    assert alike_together(enumerate(names, 1)) == [1, 5, 2, 4, 3, 6]
