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
    "price": "price, sale price, current price, selling price, our price, unit price, amount, preis, verkaufspreis, "
    "prix, precio, prezzo, preço, prijs, cena, pris, цена, 価格, 价格, 가격",
    "regular_price": "regular price, list price, was price, old price, original price, compare at price, rrp, msrp, "
    "uvp, streichpreis, prix barré, precio original",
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
}

YES = "yes, y, true, x, ja, oui, sí, sim, wahr, vrai"
NO = "no, n, false, nein, non, não, falsch, faux"
NEW = "new, neu, neuf, nuevo, nuovo, novo"
UNKNOWN = "n/a, na, #n/a, null, none, nan, unknown, -, –, —, ?"
