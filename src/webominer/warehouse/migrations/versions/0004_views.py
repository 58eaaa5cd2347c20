"""Views that answer questions about shops. None compares amounts in different currencies."""

from alembic import op

revision = "0004"
down_revision = "0003"


def _month(column: str) -> str:
    """Months since the year 0, by the one way to take a date apart that both databases know."""
    text = f"CAST({column} AS TEXT)"
    return f"(CAST(substr({text}, 1, 4) AS INTEGER) * 12 + CAST(substr({text}, 6, 2) AS INTEGER) - 1)"


CHEAPEST_BY_BRAND = """
WITH asked AS (
    SELECT product_id, currency, shop_id, min(price) AS price
    FROM offers
    WHERE gone_at IS NULL AND price IS NOT NULL AND coalesce(availability, '') <> 'OutOfStock'
    GROUP BY product_id, currency, shop_id
), contested AS (
    SELECT product_id, currency, min(price) AS lowest FROM asked GROUP BY product_id, currency HAVING count(*) > 1
), branded AS (
    SELECT o.product_id, coalesce(min(CASE WHEN o.brand IS NOT NULL THEN t.brand END), min(t.brand)) AS brand
    FROM offers o JOIN offer_terms t ON t.offer_id = o.id
    GROUP BY o.product_id
), scored AS (
    SELECT b.brand, a.currency, a.shop_id, count(*) AS products,
           sum(CASE WHEN a.price = c.lowest THEN 1 ELSE 0 END) AS cheapest_for,
           round(avg(100.0 * a.price / c.lowest - 100), 2) AS percent_over_lowest
    FROM asked a
    JOIN contested c ON c.product_id = a.product_id AND c.currency = a.currency
    JOIN branded b ON b.product_id = a.product_id
    GROUP BY b.brand, a.currency, a.shop_id
)
SELECT brand, scored.currency, shops.name AS shop,
       rank() OVER (PARTITION BY brand, scored.currency ORDER BY percent_over_lowest) AS rank,
       products, cheapest_for, percent_over_lowest
FROM scored JOIN shops ON shops.id = scored.shop_id
ORDER BY brand, scored.currency, percent_over_lowest, shop
"""

PRICE_INDEX = f"""
WITH RECURSIVE priced AS (
    SELECT offer_id, valid_from, price, {_month("valid_from")} AS first_month, {_month("last_seen")} AS last_month,
           first_value(price) OVER (PARTITION BY offer_id ORDER BY valid_from) AS first_price
    FROM intervals WHERE price IS NOT NULL
), monthly (offer_id, valid_from, relative, number, last_month) AS (
    SELECT offer_id, valid_from, 100.0 * price / first_price, first_month, last_month FROM priced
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

BIGGEST_DROPS = """
WITH changed AS (
    SELECT o.id AS offer_id,
           (SELECT max(i.valid_from) FROM intervals i WHERE i.offer_id = o.id AND i.price <> o.price) AS old_from
    FROM offers o WHERE o.gone_at IS NULL
)
SELECT shops.name AS shop, o.name, earlier.price AS old_price, o.price, o.currency,
       round(100 - 100.0 * o.price / earlier.price, 1) AS percent,
       (SELECT min(i.valid_from) FROM intervals i WHERE i.offer_id = o.id AND i.valid_from > old_from) AS dropped_at,
       o.availability, o.url, o.id AS offer_id, o.product_id
FROM changed
JOIN offers o ON o.id = changed.offer_id
JOIN intervals earlier ON earlier.offer_id = o.id AND earlier.valid_from = old_from
JOIN shops ON shops.id = o.shop_id
WHERE o.price < earlier.price
ORDER BY percent DESC, o.id
"""

NEW_AND_GONE = """
WITH opened AS (
    SELECT shop_id, min(first_seen) AS first_seen FROM offers GROUP BY shop_id
), began AS (
    SELECT opened.shop_id, coalesce(max(runs.ended_at), opened.first_seen) AS first_read
    FROM opened LEFT JOIN runs ON runs.shop_id = opened.shop_id AND runs.kind = 'crawl'
        AND opened.first_seen BETWEEN runs.started_at AND runs.ended_at
    GROUP BY opened.shop_id, opened.first_seen
), events AS (
    SELECT 'new' AS event, first_seen AS happened_at, id
    FROM offers JOIN began ON began.shop_id = offers.shop_id WHERE first_seen > first_read
    UNION ALL
    SELECT 'gone', gone_at, id FROM offers WHERE gone_at IS NOT NULL
)
SELECT event, happened_at, shops.name AS shop, o.name, o.price, o.currency, o.url, o.id AS offer_id, o.product_id
FROM events JOIN offers o ON o.id = events.id JOIN shops ON shops.id = o.shop_id
ORDER BY happened_at DESC, o.id
"""

VIEWS = {
    "cheapest_by_brand": CHEAPEST_BY_BRAND,
    "price_index": PRICE_INDEX,
    "biggest_drops": BIGGEST_DROPS,
    "new_and_gone": NEW_AND_GONE,
}


def upgrade() -> None:
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
