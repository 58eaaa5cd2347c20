-- Generated from the migrations with the digest 82559637819b2e19fbf75b3f.
CREATE TABLE webominer_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT webominer_version_pkc PRIMARY KEY (version_num)
);

CREATE TABLE shops (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	url TEXT, 
	region TEXT, 
	language TEXT, 
	currency TEXT, 
	tax_included BOOLEAN, 
	tax_rate NUMERIC(15, 4), 
	recrawl_seconds INTEGER, 
	own BOOLEAN NOT NULL, shipping NUMERIC(15, 4), free_shipping_from NUMERIC(15, 4), is_shop BOOLEAN, 
	CONSTRAINT uq_shops_name UNIQUE (name)
);

CREATE TABLE lists (
	id INTEGER NOT NULL, 
	shop_id INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	url_key TEXT NOT NULL, 
	CONSTRAINT pk_lists PRIMARY KEY (id), 
	CONSTRAINT uq_lists_shop_id_url_key UNIQUE (shop_id, url_key), 
	CONSTRAINT fk_lists_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE offers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	shop_id INTEGER NOT NULL, 
	product_id INTEGER, 
	needs_matching BOOLEAN NOT NULL, 
	name TEXT NOT NULL, 
	currency TEXT, 
	url TEXT, 
	image TEXT, 
	brand TEXT, 
	sku TEXT, 
	mpn TEXT, 
	gtin TEXT, 
	description TEXT, 
	rating FLOAT, 
	review_count INTEGER, 
	seller TEXT, 
	condition TEXT, 
	sponsored BOOLEAN, 
	confidence FLOAT, 
	category TEXT, 
	image_file TEXT, 
	described_at DATETIME NOT NULL, 
	detailed_at DATETIME, 
	price NUMERIC(15, 4), 
	regular_price NUMERIC(15, 4), 
	availability TEXT, 
	price_since DATETIME, 
	confirmed_at DATETIME, 
	first_seen DATETIME NOT NULL, 
	last_seen DATETIME NOT NULL, 
	gone_at DATETIME, 
	held BOOLEAN NOT NULL, variant TEXT, item_key TEXT, item_name TEXT, item_url TEXT, shipping NUMERIC(15, 4), tax_included BOOLEAN, cost NUMERIC(15, 4), min_price NUMERIC(15, 4), max_price NUMERIC(15, 4), map NUMERIC(15, 4), option_names TEXT, 
	CONSTRAINT fk_offers_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE INDEX ix_offers_first_seen ON offers (first_seen);

CREATE INDEX ix_offers_gone_at ON offers (gone_at);

CREATE INDEX ix_offers_needs_matching ON offers (needs_matching);

CREATE INDEX ix_offers_product_id ON offers (product_id);

CREATE INDEX ix_offers_shop_id ON offers (shop_id);

CREATE TABLE runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	shop_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	ended_at DATETIME, 
	wrapper_repaired BOOLEAN NOT NULL, 
	message TEXT, 
	errors JSON NOT NULL, 
	pages INTEGER NOT NULL, 
	lists INTEGER NOT NULL, 
	offers INTEGER NOT NULL, 
	new INTEGER NOT NULL, 
	changed INTEGER NOT NULL, 
	gone INTEGER NOT NULL, 
	held INTEGER NOT NULL, scope TEXT, records INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT fk_runs_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE INDEX ix_runs_shop_id ON runs (shop_id);

CREATE TABLE tuples (
	shop_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	type TEXT NOT NULL, 
	zone TEXT, 
	content JSON NOT NULL, 
	url TEXT NOT NULL, 
	first_seen DATETIME NOT NULL, 
	CONSTRAINT pk_tuples PRIMARY KEY (shop_id, digest), 
	CONSTRAINT fk_tuples_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE fetches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	shop_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	url_key TEXT NOT NULL, 
	fetched_at DATETIME NOT NULL, 
	digest TEXT NOT NULL, 
	kind TEXT NOT NULL, cards TEXT, 
	CONSTRAINT fk_fetches_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE, 
	CONSTRAINT fk_fetches_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);

CREATE UNIQUE INDEX ix_fetches_capture ON fetches (shop_id, url_key, fetched_at, digest);

CREATE INDEX ix_fetches_run_id ON fetches (run_id);

CREATE TABLE intervals (
	offer_id INTEGER NOT NULL, 
	valid_from DATETIME NOT NULL, 
	valid_to DATETIME, 
	last_seen DATETIME NOT NULL, 
	price NUMERIC(15, 4), 
	regular_price NUMERIC(15, 4), 
	availability TEXT, tax_included BOOLEAN, 
	CONSTRAINT pk_intervals PRIMARY KEY (offer_id, valid_from), 
	CONSTRAINT fk_intervals_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE INDEX ix_intervals_valid_from ON intervals (valid_from);

CREATE TABLE list_reads (
	list_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	offers INTEGER NOT NULL, 
	healthy BOOLEAN NOT NULL, 
	CONSTRAINT pk_list_reads PRIMARY KEY (list_id, run_id), 
	CONSTRAINT fk_list_reads_list_id FOREIGN KEY(list_id) REFERENCES lists (id) ON DELETE CASCADE, 
	CONSTRAINT fk_list_reads_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);

CREATE INDEX ix_list_reads_run_id ON list_reads (run_id);

CREATE TABLE listings (
	list_id INTEGER NOT NULL, 
	offer_id INTEGER NOT NULL, 
	last_run_id INTEGER NOT NULL, 
	sold_out BOOLEAN NOT NULL, 
	CONSTRAINT pk_listings PRIMARY KEY (list_id, offer_id), 
	CONSTRAINT fk_listings_list_id FOREIGN KEY(list_id) REFERENCES lists (id) ON DELETE CASCADE, 
	CONSTRAINT fk_listings_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE INDEX ix_listings_offer_id ON listings (offer_id);

CREATE TABLE offer_keys (
	"key" TEXT NOT NULL, 
	offer_id INTEGER NOT NULL, 
	CONSTRAINT pk_offer_keys PRIMARY KEY ("key", offer_id), 
	CONSTRAINT fk_offer_keys_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE INDEX ix_offer_keys_offer_id ON offer_keys (offer_id);

CREATE TABLE sightings (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	offer_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	fetch_id INTEGER, 
	seen_at DATETIME NOT NULL, 
	price NUMERIC(15, 4), 
	regular_price NUMERIC(15, 4), 
	availability TEXT, 
	gone BOOLEAN NOT NULL, 
	doubt TEXT, 
	ruling TEXT, 
	held TEXT, released_at DATETIME, tax_included BOOLEAN, confidence FLOAT, quiet BOOLEAN, 
	CONSTRAINT fk_sightings_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE, 
	CONSTRAINT fk_sightings_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_sightings_fetch_id FOREIGN KEY(fetch_id) REFERENCES fetches (id) ON DELETE CASCADE
);

CREATE INDEX ix_sightings_fetch_id ON sightings (fetch_id);

CREATE INDEX ix_sightings_held ON sightings (held) WHERE held IS NOT NULL;

CREATE INDEX ix_sightings_offer_id_seen_at ON sightings (offer_id, seen_at);

CREATE INDEX ix_sightings_run_id ON sightings (run_id);

CREATE TABLE frontier (
	run_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	"plan" TEXT NOT NULL, 
	visit JSON NOT NULL, 
	CONSTRAINT pk_frontier PRIMARY KEY (run_id, position), 
	CONSTRAINT fk_frontier_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);

CREATE TABLE cached_pages (
	shop_id INTEGER NOT NULL, 
	url_key TEXT NOT NULL, 
	etag TEXT, 
	last_modified TEXT, 
	content_type TEXT, 
	body BLOB NOT NULL, 
	CONSTRAINT pk_cached_pages PRIMARY KEY (shop_id, url_key), 
	CONSTRAINT fk_cached_pages_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE photos (
	shop_id INTEGER NOT NULL, 
	url_key TEXT NOT NULL, 
	file TEXT NOT NULL, 
	CONSTRAINT pk_photos PRIMARY KEY (shop_id, url_key), 
	CONSTRAINT fk_photos_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE products (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	merged_into INTEGER
, anchor_id INTEGER);

CREATE TABLE match_keys (
	"key" BIGINT NOT NULL, 
	offer_id INTEGER NOT NULL, 
	CONSTRAINT pk_match_keys PRIMARY KEY ("key", offer_id), 
	CONSTRAINT fk_match_keys_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE TABLE match_doubts (
	offer_id INTEGER NOT NULL, 
	other_id INTEGER NOT NULL, 
	probability FLOAT NOT NULL, 
	CONSTRAINT pk_match_doubts PRIMARY KEY (offer_id, other_id), 
	CONSTRAINT fk_match_doubts_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE, 
	CONSTRAINT fk_match_doubts_other_id FOREIGN KEY(other_id) REFERENCES offers (id) ON DELETE CASCADE
);

CREATE TABLE match_rulings (
	offer_id INTEGER NOT NULL, 
	other_id INTEGER NOT NULL, 
	same BOOLEAN NOT NULL, 
	made_at DATETIME NOT NULL, ruling_id INTEGER, 
	CONSTRAINT pk_match_rulings PRIMARY KEY (offer_id, other_id), 
	CONSTRAINT fk_match_rulings_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE, 
	CONSTRAINT fk_match_rulings_other_id FOREIGN KEY(other_id) REFERENCES offers (id) ON DELETE CASCADE
);

CREATE INDEX ix_products_merged_into ON products (merged_into);

CREATE INDEX ix_match_keys_offer_id ON match_keys (offer_id);

CREATE INDEX ix_match_doubts_other_id ON match_doubts (other_id);

CREATE INDEX ix_match_rulings_other_id ON match_rulings (other_id);

CREATE TABLE offer_terms (
	offer_id INTEGER NOT NULL, 
	brand TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	accessory TEXT NOT NULL, 
	category TEXT NOT NULL, 
	terms TEXT NOT NULL, 
	CONSTRAINT pk_offer_terms PRIMARY KEY (offer_id), 
	CONSTRAINT fk_offer_terms_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
);

CREATE INDEX ix_offers_currency_confirmed_at ON offers (currency, confirmed_at);

CREATE TABLE alerts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	event TEXT, 
	kind TEXT NOT NULL, 
	product_id INTEGER, 
	title TEXT NOT NULL, 
	body TEXT NOT NULL, 
	raised_at DATETIME NOT NULL, html TEXT, workbook BLOB, 
	CONSTRAINT uq_alerts_event UNIQUE (event), 
	CONSTRAINT fk_alerts_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);

CREATE TABLE deliveries (
	id INTEGER NOT NULL, 
	alert_id INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	claimed_until DATETIME, 
	sent_at DATETIME, 
	CONSTRAINT pk_deliveries PRIMARY KEY (id), 
	CONSTRAINT fk_deliveries_alert_id FOREIGN KEY(alert_id) REFERENCES alerts (id) ON DELETE CASCADE
);

CREATE INDEX ix_deliveries_alert_id ON deliveries (alert_id);

CREATE INDEX ix_deliveries_unsent ON deliveries (id) WHERE sent_at IS NULL;

CREATE VIEW cheapest_by_brand AS 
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
ORDER BY brand, scored.currency, percent_over_lowest, shop;

CREATE TABLE subscriptions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	topic TEXT NOT NULL, 
	target TEXT NOT NULL, 
	CONSTRAINT uq_subscriptions_topic_target UNIQUE (topic, target)
);

CREATE TABLE troubles (
	shop_id INTEGER NOT NULL, 
	health TEXT NOT NULL, 
	CONSTRAINT pk_troubles PRIMARY KEY (shop_id), 
	CONSTRAINT fk_troubles_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE INDEX ix_sightings_released_at ON sightings (released_at) WHERE released_at IS NOT NULL;

CREATE INDEX ix_sightings_gone ON sightings (seen_at) WHERE gone = 1;

CREATE TABLE templates (
	id INTEGER NOT NULL, 
	shop_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	pinned BOOLEAN NOT NULL, 
	table_name TEXT, 
	addresses TEXT NOT NULL, 
	identity TEXT NOT NULL, 
	CONSTRAINT pk_templates PRIMARY KEY (id), 
	CONSTRAINT uq_templates_shop_id_key UNIQUE (shop_id, "key"), 
	CONSTRAINT fk_templates_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE wrappers (
	template_id INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	by_user BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_wrappers PRIMARY KEY (template_id, version), 
	CONSTRAINT fk_wrappers_template_id FOREIGN KEY(template_id) REFERENCES templates (id) ON DELETE CASCADE
);

CREATE TABLE records (
	id INTEGER NOT NULL, 
	template_id INTEGER NOT NULL, 
	fetch_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	cells TEXT NOT NULL, 
	page_url TEXT NOT NULL, 
	language TEXT NOT NULL, 
	decimal_mark TEXT NOT NULL, 
	currencies TEXT NOT NULL, 
	first_seen DATETIME NOT NULL, 
	last_seen DATETIME NOT NULL, 
	CONSTRAINT pk_records PRIMARY KEY (id), 
	CONSTRAINT uq_records_template_id_key UNIQUE (template_id, "key"), 
	CONSTRAINT fk_records_template_id FOREIGN KEY(template_id) REFERENCES templates (id) ON DELETE CASCADE, 
	CONSTRAINT fk_records_fetch_id FOREIGN KEY(fetch_id) REFERENCES fetches (id) ON DELETE CASCADE
);

CREATE INDEX ix_records_fetch_id ON records (fetch_id);

CREATE TABLE record_tables (
	name TEXT NOT NULL, 
	schema TEXT NOT NULL, 
	CONSTRAINT pk_record_tables PRIMARY KEY (name)
);

CREATE TABLE crawl_plans (
	shop_id INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	CONSTRAINT pk_crawl_plans PRIMARY KEY (shop_id), 
	CONSTRAINT fk_crawl_plans_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE INDEX ix_offers_item_key ON offers (item_key);

CREATE VIEW new_and_gone AS 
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
WHERE NOT EXISTS (SELECT 1 FROM sightings s WHERE s.offer_id = o.id AND s.seen_at = happened_at AND s.quiet)
ORDER BY happened_at DESC, o.id;

CREATE TABLE watched_offers (
	watch_id INTEGER NOT NULL, 
	offer_id INTEGER NOT NULL, 
	seen_until DATETIME NOT NULL, 
	told BOOLEAN NOT NULL, 
	CONSTRAINT pk_watched_offers PRIMARY KEY (watch_id, offer_id), 
	CONSTRAINT fk_watched_offers_watch_id FOREIGN KEY(watch_id) REFERENCES watches (id) ON DELETE CASCADE, 
	CONSTRAINT fk_watched_offers_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
);

CREATE INDEX ix_watched_offers_offer_id ON watched_offers (offer_id);

CREATE TABLE digested_runs (
	run_id INTEGER NOT NULL, 
	CONSTRAINT pk_digested_runs PRIMARY KEY (run_id), 
	CONSTRAINT fk_digested_runs_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);

CREATE TABLE digested_changes (
	offer_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_digested_changes PRIMARY KEY (offer_id, kind, at), 
	CONSTRAINT fk_digested_changes_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
);

CREATE INDEX ix_match_rulings_ruling_id ON match_rulings (ruling_id);

CREATE TABLE rulings (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind TEXT NOT NULL, 
	was_joined BOOLEAN
);

CREATE TABLE audits (
	run_id INTEGER NOT NULL, 
	template TEXT NOT NULL, 
	checked INTEGER NOT NULL, 
	agreed INTEGER NOT NULL, 
	held INTEGER NOT NULL, 
	mended JSON NOT NULL, 
	disagreements JSON NOT NULL, 
	shapes JSON NOT NULL, 
	CONSTRAINT pk_audits PRIMARY KEY (run_id, template), 
	CONSTRAINT fk_audits_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);

CREATE TABLE misses (
	offer_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	CONSTRAINT pk_misses PRIMARY KEY (offer_id, run_id), 
	CONSTRAINT fk_misses_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE, 
	CONSTRAINT fk_misses_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);

CREATE INDEX ix_misses_run_id ON misses (run_id);

CREATE TABLE ignored_parameters (
	shop_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_ignored_parameters PRIMARY KEY (shop_id, name), 
	CONSTRAINT fk_ignored_parameters_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE offer_joins (
	later_id INTEGER NOT NULL, 
	offer_id INTEGER NOT NULL, 
	since DATETIME NOT NULL, 
	earlier JSON NOT NULL, 
	CONSTRAINT pk_offer_joins PRIMARY KEY (later_id), 
	CONSTRAINT fk_offer_joins_offer_id FOREIGN KEY(offer_id) REFERENCES offers (id) ON DELETE CASCADE
);

CREATE INDEX ix_offer_joins_offer_id ON offer_joins (offer_id);

CREATE TABLE shopping_lists (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	below NUMERIC(15, 4), 
	currency TEXT, 
	targets JSON NOT NULL, 
	met BOOLEAN NOT NULL, 
	CONSTRAINT uq_shopping_lists_name UNIQUE (name)
);

CREATE TABLE shopping_list_items (
	list_id INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	product_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	quantity INTEGER NOT NULL, 
	CONSTRAINT pk_shopping_list_items PRIMARY KEY (list_id, place), 
	CONSTRAINT fk_shopping_list_items_list_id FOREIGN KEY(list_id) REFERENCES shopping_lists (id) ON DELETE CASCADE
);

CREATE TABLE shelf_links (
	page_key TEXT NOT NULL, 
	other_key TEXT NOT NULL, 
	shop_id INTEGER NOT NULL, 
	fetch_id INTEGER NOT NULL, 
	CONSTRAINT pk_shelf_links PRIMARY KEY (page_key, other_key), 
	CONSTRAINT fk_shelf_links_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE, 
	CONSTRAINT fk_shelf_links_fetch_id FOREIGN KEY(fetch_id) REFERENCES fetches (id) ON DELETE CASCADE
);

CREATE INDEX ix_shelf_links_other_key ON shelf_links (other_key);

CREATE INDEX ix_shelf_links_shop_id ON shelf_links (shop_id);

CREATE INDEX ix_shelf_links_fetch_id ON shelf_links (fetch_id);

CREATE TABLE product_terms (
	product_id INTEGER NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	accessory TEXT NOT NULL, 
	category TEXT NOT NULL, 
	terms TEXT NOT NULL, 
	CONSTRAINT pk_product_terms PRIMARY KEY (product_id), 
	CONSTRAINT fk_product_terms_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);

CREATE TABLE product_summaries (
	product_id INTEGER NOT NULL, 
	basis BIGINT NOT NULL, 
	true_until BIGINT NOT NULL, 
	price FLOAT, 
	rating FLOAT, 
	lowest FLOAT, 
	highest FLOAT, 
	shops INTEGER NOT NULL, 
	offers INTEGER NOT NULL, 
	converted INTEGER NOT NULL, 
	in_stock INTEGER NOT NULL, 
	on_sale INTEGER NOT NULL, shop_bits BIGINT, stocked_price FLOAT, best_rating FLOAT, total FLOAT, lowest_total FLOAT, highest_total FLOAT, lowest_cost FLOAT, highest_cost FLOAT, 
	CONSTRAINT pk_product_summaries PRIMARY KEY (product_id)
);

CREATE TABLE changed_products (
	id INTEGER NOT NULL, 
	product_id INTEGER NOT NULL, 
	lost_offer BOOLEAN NOT NULL, 
	CONSTRAINT pk_changed_products PRIMARY KEY (id)
);

CREATE INDEX ix_changed_products_product_id ON changed_products (product_id);

CREATE VIRTUAL TABLE product_search USING fts5(terms, content=product_terms, content_rowid=product_id, tokenize=ascii, detail=none, columnsize=0);

CREATE TRIGGER product_terms_added AFTER INSERT ON product_terms BEGIN INSERT INTO product_search (rowid, terms) VALUES (new.product_id, new.terms); END;

CREATE TRIGGER product_terms_removed AFTER DELETE ON product_terms BEGIN INSERT INTO product_search (product_search, rowid, terms) VALUES ('delete', old.product_id, old.terms); END;

CREATE TRIGGER offer_changed AFTER UPDATE OF product_id, gone_at, price, regular_price, currency, confirmed_at, availability, shop_id, rating, review_count, tax_included ON offers WHEN coalesce(new.product_id, old.product_id) IS NOT NULL BEGIN INSERT INTO changed_products (product_id, lost_offer) SELECT old.product_id, false WHERE old.product_id IS NOT NULL; INSERT INTO changed_products (product_id, lost_offer) SELECT new.product_id, false WHERE new.product_id <> coalesce(old.product_id, 0); END;

CREATE TRIGGER offer_removed AFTER DELETE ON offers BEGIN INSERT INTO changed_products (product_id, lost_offer) SELECT old.product_id, true WHERE old.product_id IS NOT NULL; END;

CREATE TABLE "watches" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	product_id INTEGER, 
	kind TEXT NOT NULL, 
	threshold NUMERIC(15, 4), 
	currency TEXT, 
	targets JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	price NUMERIC(15, 4), 
	since DATETIME, 
	checked_at DATETIME, 
	brand TEXT, 
	category TEXT, 
	CONSTRAINT fk_watches_product_id FOREIGN KEY(product_id) REFERENCES products (id) ON DELETE CASCADE
);

CREATE INDEX ix_watches_product_id ON watches (product_id);

CREATE TABLE pricing_rules (
	shop_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT pk_pricing_rules PRIMARY KEY (shop_id), 
	CONSTRAINT fk_pricing_rules_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE former_names (
	name TEXT NOT NULL, 
	shop_id INTEGER NOT NULL, 
	CONSTRAINT pk_former_names PRIMARY KEY (name), 
	CONSTRAINT fk_former_names_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE TABLE ties (
	shop_id INTEGER NOT NULL, 
	url_key TEXT NOT NULL, 
	sku TEXT NOT NULL, 
	url TEXT NOT NULL, 
	own_id INTEGER, 
	offer_id INTEGER, 
	CONSTRAINT pk_ties PRIMARY KEY (shop_id, url_key, sku), 
	CONSTRAINT fk_ties_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

CREATE VIEW biggest_drops AS 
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
    AND NOT (coalesce(earlier.tax_included <> later.tax_included, false) OR EXISTS (SELECT 1 FROM sightings s WHERE s.offer_id = o.id AND s.seen_at IN (earlier.valid_to, later.valid_from) AND s.quiet))
ORDER BY percent DESC, o.id;

CREATE VIEW price_index AS 
WITH RECURSIVE steps AS (
    SELECT offer_id, valid_from, last_seen, price, tax_included, lag(price) OVER past AS old_price,
           lag(valid_to) OVER past AS old_to, lag(tax_included) OVER past AS old_tax
    FROM intervals WHERE price IS NOT NULL WINDOW past AS (PARTITION BY offer_id ORDER BY valid_from)
), rebased AS (
    SELECT offer_id, valid_from, price, old_price, row_number() OVER past AS turn, lead(valid_from) OVER past AS ends
    FROM steps
    WHERE old_price IS NULL
        OR (old_price <> price AND (coalesce(old_tax <> tax_included, false) OR EXISTS (SELECT 1 FROM sightings s WHERE s.offer_id = steps.offer_id AND s.seen_at IN (old_to, valid_from) AND s.quiet)))
    WINDOW past AS (PARTITION BY offer_id ORDER BY valid_from)
), bases (offer_id, turn, begins, ends, base) AS (
    SELECT offer_id, turn, valid_from, ends, 1.0 * price FROM rebased WHERE turn = 1
    UNION ALL
    SELECT r.offer_id, r.turn, r.valid_from, r.ends, base * r.price / r.old_price
    FROM bases JOIN rebased r ON r.offer_id = bases.offer_id AND r.turn = bases.turn + 1
    WHERE bases.ends IS NOT NULL
), monthly (offer_id, valid_from, relative, number, last_month) AS (
    SELECT i.offer_id, valid_from, 100.0 * price / base, (CAST(substr(CAST(valid_from AS TEXT), 1, 4) AS INTEGER) * 12 + CAST(substr(CAST(valid_from AS TEXT), 6, 2) AS INTEGER) - 1), (CAST(substr(CAST(last_seen AS TEXT), 1, 4) AS INTEGER) * 12 + CAST(substr(CAST(last_seen AS TEXT), 6, 2) AS INTEGER) - 1)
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
ORDER BY shop, month;

CREATE INDEX ix_product_summaries_basis_true_until ON product_summaries (basis, true_until);

CREATE INDEX ix_offers_ranking ON offers (product_id, gone_at, price, regular_price, currency, confirmed_at, availability, shop_id, rating, review_count, tax_included, shipping);

CREATE TRIGGER shipping_changed AFTER UPDATE OF shipping ON offers FOR EACH ROW WHEN new.shipping IS NOT old.shipping AND new.product_id IS NOT NULL BEGIN INSERT INTO changed_products (product_id, lost_offer) SELECT new.product_id, false; END;

CREATE TABLE readings (
	shop_id INTEGER NOT NULL, 
	url_key TEXT NOT NULL, 
	template TEXT NOT NULL, 
	inputs TEXT NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT pk_readings PRIMARY KEY (shop_id, url_key), 
	CONSTRAINT fk_readings_shop_id FOREIGN KEY(shop_id) REFERENCES shops (id) ON DELETE CASCADE
);

INSERT INTO webominer_version VALUES ('0024');

