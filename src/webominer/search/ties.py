"""Turning ties into rulings, as soon as both of a tie's offers are known."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from webominer.model import WebOMinerError
from webominer.search.corrections import rule_on_pair, undo_rulings
from webominer.values.links import link_identity
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import StoredOffer, offers_by_id
from webominer.warehouse.offers.storing import offers_at
from webominer.warehouse.products.rulings import rulings_on
from webominer.warehouse.products.ties import Tie, all_ties, offers_by_sku, replace_ties, update_tie
from webominer.warehouse.shops import own_shop_id


def store_ties(connection: Connection, shop_id: int, skus: Mapping[str, Iterable[str]]) -> None:
    """Keep the SKUs of some addresses. An address that had another loses it, with the ruling that was made of it."""
    for tie in replace_ties(connection, shop_id, skus):
        made = rulings_on(connection, [tie.offer_id] if tie.offer_id else [])
        if ids := [each.id for each in made if tie.own_id in each.link and each.same and each.kind == "pair"]:
            undo_rulings(connection, ids)


def apply_ties(connection: Connection) -> dict[Tie, str]:
    """Rule on each tie whose offers are new to it, and return why others cannot hold yet.

    A tie is ruled on once for a pair of offers, so a ruling that the user has undone stays undone.
    """
    if not (ties := all_ties(connection)):
        return {}
    if not (own := own_shop_id(connection)):
        return dict.fromkeys(ties, "no shop is marked as yours yet; name it with `webominer position --own SHOP`")
    by_sku, problems = offers_by_sku(connection, own), {}
    skus_at = Counter((tie.shop_id, tie.url_key) for tie in ties)
    for tie in (tie for tie in ties if tie.shop_id != own):
        try:
            _apply(connection, tie, by_sku[tie.sku.casefold()], skus_at[tie.shop_id, tie.url_key])
        except WebOMinerError as error:
            problems[tie] = str(error).removesuffix(".")
    return problems


def _apply(connection: Connection, tie: Tie, own_ids: Sequence[int], skus_at_address: int) -> None:
    if len(own_ids) != 1:
        count = f"{len(own_ids)} products have" if own_ids else "no product has"
        raise WebOMinerError(f"{count} that SKU in your range; correct it, or load your range again")
    ids = offers_at(connection, tie.shop_id, tie.url).keys()
    if tie.own_id == own_ids[0] and tie.offer_id in ids:
        return
    offers = offers_by_id(connection, [*ids, *own_ids])
    mine, theirs = offers.pop(own_ids[0]), [offer for offer in offers.values() if not offer.gone_at]
    if not theirs:
        raise WebOMinerError("no offer was found there; check that it is a product's own page")
    if skus_at_address > len(theirs):
        raise WebOMinerError(f"the address is tied to {skus_at_address} SKUs; keep one")
    offer = _offer_meant(tie, mine, theirs, is_only_tie=skus_at_address == 1)
    rule_on_pair(connection, mine.id, offer.id, same=True)
    update_tie(connection, replace(tie, own_id=mine.id, offer_id=offer.id))


def _offer_meant(tie: Tie, mine: StoredOffer, theirs: Sequence[StoredOffer], *, is_only_tie: bool) -> StoredOffer:
    """The only offer at an address, else the variant that the address names, has the own options, or was matched."""
    choices = (
        theirs,
        [offer for offer in theirs if is_only_tie and link_identity(offer.url or "") == link_identity(tie.url)],
        [offer for offer in theirs if mine.variant and _options(offer) == _options(mine)],
        [offer for offer in theirs if offer.product_id == mine.product_id],
    )
    if chosen := next((found[0] for found in choices if len(found) == 1), None):
        return chosen
    raise WebOMinerError(f"the page has {len(theirs)} variants; give the address of one, or use `webominer merge`")


def _options(offer: StoredOffer) -> set[str]:
    return set((offer.variant or "").casefold().split(" / "))
