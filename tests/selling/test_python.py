"""The seller's methods of `PriceWarehouse`."""

from pathlib import Path

import pytest

import webominer
from tests.support.selling import OURS, Seller
from webominer.model import UsageError, WebOMinerError


def test_the_own_shop_is_the_one_marked_last(run):
    seller = Seller(run)
    seller.load("Ours", OURS)
    seller.rival("Ames", Kettle=46)

    with webominer.open_warehouse() as prices:
        prices.set_own_shop("Ames")
        assert [each.price for each in prices.reprice().suggestions] == [46]
        prices.set_own_shop("Ours")
        with pytest.raises(WebOMinerError, match="Nobody"):
            prices.set_own_shop("Nobody")
        assert sorted(each.price for each in prices.reprice().suggestions) == [5, 30, 50, 80]


@pytest.mark.parametrize("platform", ["shopify", "woocommerce"])
def test_written_prices_are_those_that_the_command_prints(seller, platform):
    seller.rival("Ames", Kettle=46, Toaster=33)
    printed = seller("reprice", "-f", platform)

    with webominer.open_warehouse() as prices:
        remarks = prices.write_prices(prices.reprice(), "new.csv", platform)

    written = Path("new.csv").read_text(encoding="utf-8-sig")
    assert written.splitlines() == printed.out.splitlines()
    assert "46.00" in written
    assert bool(remarks) == (platform == "shopify")
    assert all(remark in printed.err for remark in remarks)


def test_no_prices_are_written_for_an_unknown_platform(seller):
    with webominer.open_warehouse() as prices, pytest.raises(UsageError, match="shopify or woocommerce"):
        prices.write_prices(prices.reprice(), "new.csv", "magento")
    assert not Path("new.csv").exists()


def test_a_range_watch_is_added_for_each_condition_and_keeps_to_its_brand_and_gap(seller, webhook):
    seller.rival("Ames", Kettle=38, Toaster=29, Whisk=3)

    with webominer.open_warehouse() as prices:
        with pytest.raises(UsageError, match="needs a condition"):
            prices.watch_range(brand="Acme")
        assert prices.watch_range(undercut=True, under_map=True, by="10", brand="Acme", notify=webhook.url) == [1, 2]
        titles = prices.check_watches()

    assert [title.partition(",")[0] for title in titles] == ["Acme Kettle 1.7 l: €38.00 at Ames"] * 2
    assert len(webhook.received) == 2
