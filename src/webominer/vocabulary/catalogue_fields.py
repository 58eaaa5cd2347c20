"""How feeds and shop programs name their fields. Case and punctuation do not count.

Catalogues also use the headings of price tables, in `table_headings.py`. The names here outrank those.
"""

FIELD_NAMES = {
    "name": "g:title, productname, name, title, display name, item title, nazev, název, наименование",
    "price": "price vat, final price, current price, calculated price, g:price, price, variant price, price amount, "
    "sales price, search price, minimal price, min variant price",
    "regular_price": "regular price, variant compare at price, oldprice, standard price, price before discount, "
    "crossed price, strike price, retail price, full price",
    "currency": "currency id, price currency, currency iso",
    "url": "g:link, link, url, permalink, product page url, deeplink, deep link, online store url, canonical url",
    "image": "g:image link, variant image, variant image url, image link, imgurl, image src, product image url, image, "
    "main image, imgs main, picture, images, imgs, pictures, featured image, graphic url, thumbnail, small image",
    "brand": "brand, brand name, brands, vendor, manufacturer, manufacturer name, producer, producent, výrobce, "
    "производитель",
    "sku": "g:id, sku, variant sku, article, code, reference",
    "id": "id, item id, offer id, product id, variant id, unique id, uid",
    "mpn": "productno, vendor code, manufacturer code, manufacturer sku, google shopping mpn, kod producenta",
    "gtin": "variant barcode, gtin upc ean or isbn, global unique id, gtin14, gtin12, gtin8, ean code",
    "description": "description, body html, desc, short description, summary",
    "availability": "availability, stock status, is in stock, in stock, available for sale, vorrätig, en stock",
    "available": "available, аvailable, is available",  # one marketplace's manual spells it with a Cyrillic а
    "quantity": "stock quantity, quantity in stock, stock, quantity, qty, inventory level, inventory quantity, count",
    "dispatch": "delivery date, avail",
    "rating": "average rating",
    "review_count": "rating count",
    "condition": "google shopping condition, item condition",
    "category": "category, product type, categorytext, category name, category path, categories, cat, product category",
    "group": "item group id, itemgroup id, group id",
    "colour": "color, colour, farbe, couleur, kolor, barva, цвет",
    "size": "size, größe, taille, rozmiar, velikost, размер",
    "material": "material",
    "pattern": "pattern",
    "minor_unit": "currency minor unit, fraction digits",
}
# Headings of price tables that mean something else in a catalogue.
NOT_IN_CATALOGUES = "amount, unit price, model, address, item, data, day, site, website, time"
OPTION_FIELDS = ("colour", "size", "material", "pattern")

# A sheet with one of these headings is a feed or a shop program's export.
CATALOGUE_MARKS = (
    "item group id, google product category, sale price effective date, additional image link, attribute set code, "
    "store view code, visibility in catalog, variant price, url handle"
)
MERCHANT_MARKS = ("id, g:id", "title, g:title", "link, g:link, image link, availability")  # one of each

# Parts of a field's path that say nothing of its meaning: `prices.final_price.amount.value` is `final price`.
WRAPPERS = (
    "prices, price, pricing, price info, price data, price range, price range v2, minimum price, offers, product, "
    "node, nodes, edges, details, info, data, fields, field, attributes, attribute, attrs, a, param, params, "
    "parameter, parameters, custom attributes, extension attributes, product attributes, properties, property, "
    "stock item, inventory, identifiers, options, selected options, images, categories"
)
LEAVES = "value, amount, text, html, rendered, plaintext, href, src, url, name"
VARIANT_LISTS = "variants, variations, children, skus, combinations"
OPTION_LISTS = "attributes, options, selected options, option values, param, parameters"
SHIPPING_LISTS = "shipping, delivery, delivery options, shipping options"
SHIPPING_PRICES = "price, delivery price, cost"
# A field that is given as a label and a value: `<param name="Colour">Red</param>`.
LABEL_KEYS = ("name", "attribute_code", "code", "key", "PARAM_NAME", "NAME")
VALUE_KEYS = ("", "value", "option", "label", "VAL", "VALUE")
# Codes that feeds still use.
FORMER_CURRENCIES = {"RUR": "RUB"}

# WooCommerce translates the headings of its export.
WOOCOMMERCE_HEADINGS = {
    "type": "type, typ, tipo, rodzaj, тип",
    "parent": "parent, übergeordnetes produkt, superior, genitore, hoofd, ascendente, nadrzędny, родительский",
}
