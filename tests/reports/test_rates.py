from datetime import date
from decimal import Decimal

import pytest

from webominer.search.rates import convert


@pytest.mark.parametrize(("currency", "amount"), [("BGN", "195.58"), ("HRK", "753.45")])
def test_a_currency_that_the_euro_replaced_keeps_its_fixed_rate(currency, amount):
    day = date(2026, 6, 1)
    assert convert(Decimal(amount), currency, "EUR", day) == 100
    assert convert(Decimal(100), "EUR", currency, day) == Decimal(amount)
    assert convert(Decimal(amount), currency, "USD", day) == convert(Decimal(100), "EUR", "USD", day)


def test_before_that_it_has_the_rate_of_the_day():
    assert convert(Decimal(100), "EUR", "HRK", date(2015, 6, 1)) not in (None, Decimal("753.45"))
