"""The views of price changes pass over steps of our own making: merges, corrections and another tax basis."""

from alembic import op

revision = "0022"
down_revision = "0021"


def _month(column: str) -> str:
    text = f"CAST({column} AS TEXT)"
    return f"(CAST(substr({text}, 1, 4) AS INTEGER) * 12 + CAST(substr({text}, 6, 2) AS INTEGER) - 1)"


def _is_own_step(offer_id: str, old_to: str, new_from: str, old_tax: str, new_tax: str) -> str:
    """Whether the step from one interval to a later one is no change at the shop."""
    quiet = f"SELECT 1 FROM sightings s WHERE s.offer_id = {offer_id} AND s.seen_at IN ({old_to}, {new_from})"
    return f"(coalesce({old_tax} <> {new_tax}, false) OR EXISTS ({quiet} AND s.quiet))"


BIGGEST_DROPS = f"""
WITH changed AS (
    SELECT o.id AS offer_id,
           (SELECT max(i.valid_from) FROM intervals i WHERE i.offer_id = o.id AND i.price <> o.price) AS old_from
    FROM offers o WHERE o.gone_at IS NULL
)
SELECT shops.name AS shop, o.name, earlier.price AS old_price, o.price, o.currency,
       round(100 - 100.0 * o.price / earlier.price, 1) AS percent, later.valid_from AS dropped_at,
       o.availability, o.url, o.id AS offer_id, o.product_id
FROM changed
JOIN offers o ON o.id = changed.offer_id
JOIN intervals earlier ON earlier.offer_id = o.id AND earlier.valid_from = old_from
JOIN intervals later ON later.offer_id = o.id AND later.valid_from =
    (SELECT min(i.valid_from) FROM intervals i WHERE i.offer_id = o.id AND i.valid_from > old_from)
JOIN shops ON shops.id = o.shop_id
WHERE o.price < earlier.price
    AND NOT {_is_own_step("o.id", "earlier.valid_to", "later.valid_from", "earlier.tax_included", "later.tax_included")}
ORDER BY percent DESC, o.id
"""

# `base` is the price that stands for 100. At each step of our own it moves with the price, so the index does not.
PRICE_INDEX = f"""
WITH RECURSIVE steps AS (
    SELECT offer_id, valid_from, last_seen, price, tax_included, lag(price) OVER past AS old_price,
           lag(valid_to) OVER past AS old_to, lag(tax_included) OVER past AS old_tax
    FROM intervals WHERE price IS NOT NULL WINDOW past AS (PARTITION BY offer_id ORDER BY valid_from)
), rebased AS (
    SELECT offer_id, valid_from, price, old_price, row_number() OVER past AS turn, lead(valid_from) OVER past AS ends
    FROM steps
    WHERE old_price IS NULL
        OR (old_price <> price AND {_is_own_step("steps.offer_id", "old_to", "valid_from", "old_tax", "tax_included")})
    WINDOW past AS (PARTITION BY offer_id ORDER BY valid_from)
), bases (offer_id, turn, begins, ends, base) AS (
    SELECT offer_id, turn, valid_from, ends, 1.0 * price FROM rebased WHERE turn = 1
    UNION ALL
    SELECT r.offer_id, r.turn, r.valid_from, r.ends, base * r.price / r.old_price
    FROM bases JOIN rebased r ON r.offer_id = bases.offer_id AND r.turn = bases.turn + 1
    WHERE bases.ends IS NOT NULL
), monthly (offer_id, valid_from, relative, number, last_month) AS (
    SELECT i.offer_id, valid_from, 100.0 * price / base, {_month("valid_from")}, {_month("last_seen")}
    FROM bases JOIN intervals i ON i.offer_id = bases.offer_id AND valid_from >= begins
    WHERE price IS NOT NULL AND (ends IS NULL OR valid_from < ends)
    UNION ALL
    SELECT offer_id, valid_from, relative, number + 1, last_month FROM monthly WHERE number < last_month
), closing AS (
    SELECT offer_id, number, relative,
           row_number() OVER (PARTITION BY offer_id, number ORDER BY valid_from DESC) AS recency
    FROM monthly
)
SELECT shops.name AS shop,
       CAST(number / 12 AS TEXT) || '-' || substr(CAST(101 + number % 12 AS TEXT), 2) AS month,
       round(avg(relative), 1) AS price_index, count(*) AS offers
FROM closing JOIN offers ON offers.id = closing.offer_id JOIN shops ON shops.id = offers.shop_id
WHERE recency = 1
GROUP BY shops.name, number
ORDER BY shop, month
"""


def upgrade() -> None:
    for name, query in {"biggest_drops": BIGGEST_DROPS, "price_index": PRICE_INDEX}.items():
        op.execute(f"DROP VIEW {name}")
        op.execute(f"CREATE VIEW {name} AS {query}")
