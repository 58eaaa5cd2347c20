"""How people head the columns of a price table, and what they write in them. Case and punctuation do not count."""

# By field, the best heading first: a table that has both `name` and `product` takes its names from `name`.
# A field that is not here is headed by its own name.
HEADINGS = {
    "date": "date, datetime, timestamp, seen at, valid from, last seen, price date, as of, day, datum, fecha, data, "
    "dato, дата, 日付, 日期, 날짜",
    "time": "time, uhrzeit, zeit, heure, hora, ora",
    "shop": "shop, shop name, store, store name, retailer, competitor, merchant, site, website, händler, geschäft, "
    "magasin, boutique, tienda, negozio, loja, winkel, sklep, магазин, 店舗",
    "name": "name, product name, item name, title, product title, product, item, produktname, artikelname, "
    "bezeichnung, produkt, artikel, nom, désignation, produit, nombre, producto, nome, prodotto, produto, naam, "
    "nazwa, название, товар, 商品名, 상품명",
    "price": "price, current price, selling price, our price, unit price, amount, preis, verkaufspreis, "
    "prix, precio, prezzo, preço, prijs, cena, pris, цена, 価格, 价格, 가격",
    "sale_price": "sale price, special price, discount price, discounted price, promo price, promotional price, "
    "offer price, action price, angebotspreis, aktionspreis, sonderpreis, tarif promo, prix promo, precio rebajado, "
    "prezzo in offerta, preço promocional, actieprijs, cena promocyjna, akční cena, акционная цена",
    "sale_period": "sale price effective date",
    "sale_start": "date sale price starts, date on sale from gmt, date on sale from, special from date, "
    "special price from date, action price from, sale start, sale starts, datum an dem angebotspreis beginnt",
    "sale_end": "date sale price ends, date on sale to gmt, date on sale to, special to date, special price to date, "
    "action price until, sale end, sale ends, datum an dem angebotspreis endet",
    "regular_price": "regular price, list price, was price, old price, original price, compare at price, rrp, msrp, "
    "uvp, streichpreis, prix barré, precio original, regulärer preis, tarif régulier, precio normal, "
    "prezzo di listino, reguliere prijs, cena regularna, базовая цена",
    "currency": "currency, currency code, ccy, währung, devise, moneda, valuta, moeda, waluta, валюта, 通貨",
    "url": "url, link, product url, product link, address",
    "image": "image, image url, image link, photo, picture, bild, imagen",
    "brand": "brand, manufacturer, make, marke, hersteller, marque, marca, merk, бренд",
    "sku": "sku, item number, item no, article number, product code, item code, artikelnummer, art nr, référence, "
    "referencia, артикул",
    "mpn": "mpn, model number, model, part number, manufacturer part number, herstellernummer",
    "gtin": "gtin, gtin13, ean, ean13, upc, barcode, isbn, gtin ean, ean upc",
    "description": "description, beschreibung, descripción, descrizione",
    "availability": "availability, in stock, stock status, stock, available, verfügbarkeit, disponibilité, "
    "disponibilidad",
    "rating": "rating, stars, bewertung",
    "review_count": "review count, reviews, number of reviews",
    "seller": "seller, sold by, verkäufer, vendeur, vendedor",
    "condition": "condition, zustand, état",
    "category": "category, product category, kategorie, catégorie, categoría, categoria",
    "variant": "variant, variante, variation",
    "option_names": "option names",
    "shipping": "shipping, shipping cost, shipping costs, shipping price, shipping fee, delivery cost, delivery price, "
    "delivery fee, postage, versandkosten, frais de port, gastos de envío, verzendkosten",
    "tax_included": "tax included, vat included, taxes included, includes tax",
    "cost": "cost, cost price, unit cost, cost per item, cost of goods sold, cost of goods, cogs, purchase price, "
    "buy price, buying price, our cost, wholesale price, einkaufspreis, ek, ek preis, prix d'achat, precio de coste, "
    "costo, coste, inkoopprijs, cena zakupu, nákupní cena, закупочная цена",
    "min_price": "min price, minimum price, price min, floor price, price floor, floor, auto pricing min price, "
    "mindestpreis, prix minimum, precio mínimo",
    "max_price": "max price, maximum price, price max, ceiling price, price ceiling, ceiling, höchstpreis, "
    "prix maximum, precio máximo",
    "map": "map, map price, minimum advertised price, min advertised price",
}

# Before a heading, these say that the column is the user's own, as in `My SKU`.
OWN_WORDS = ("my", "our", "own", "your", "internal", "meine", "unsere", "eigene", "ma", "notre", "mi", "mijn")

# Notes on the heading of an amount, as in `Price (old)` or `price_in_cents`. These say which amount it is.
ROLE_NOTES = {
    "regular_price": "old, was, before, previous, prev, former, original, regular, list, rrp, msrp, compare at, alt, "
    "vorher, uvp, ancien, anterior, oud",
    "sale_price": "sale, on sale, special, promo, discounted, angebot, aktion",
    "cost": "cost, purchase, buy, buying, wholesale, einkauf, ek, achat",
    "min_price": "min, minimum, floor",
    "max_price": "max, maximum, ceiling",
    "map": "map",
}
# These say how it is written. The longer of two that overlap counts.
NOTES = {
    "cents": "cents, cent, ct, ¢, minor units, minor unit, minor, centimes, centavos, centesimi, öre, øre, paise",
    "pence": "pence, pennies, p, gbx",
    "micros": "micros",
    "gross": "gross, brutto, ttc, incl vat, inc vat, including vat, with vat, vat, incl tax, inc tax, including tax, "
    "with tax, tax incl, tax included, vat included, inkl mwst, incl btw, con iva, s dph, inc gst, incl gst",
    "net": "net, netto, ht, excl vat, ex vat, exc vat, excluding vat, without vat, before vat, no vat, plus vat, "
    "excl tax, ex tax, excluding tax, without tax, before tax, tax excl, tax excluded, vat excluded, exkl mwst, "
    "zzgl mwst, ohne mwst, excl btw, sin iva, bez dph, ex gst, excl gst",
    "plain": "in, en, each, per item, per unit, per piece, pro stück, current, now, new, today, final, neu, aktuell",
}
# With one of these in its note, an amount is not what one item costs.
OTHER_MEASURES = "per, pro, par, por, je, /, %, k, m, 000, 000s, x100, x1000, 100, 1000, thousands, millions, tsd, "
OTHER_MEASURES += "total, member, members, monthly, month, change, difference, discount, average, avg"
FREE = "free, free shipping, free delivery, kostenlos, gratis, gratuit"

YES = "yes, y, true, x, ja, oui, sí, sim, wahr, vrai"
NO = "no, n, false, nein, non, não, falsch, faux"
NEW = "new, neu, neuf, nuevo, nuovo, novo"
UNKNOWN = "n/a, na, #n/a, null, none, nan, unknown, -, –, —, ?"
