"""What shops write on and around product cards. The notation is that of `price_labels`."""

BUY = """
add to cart, add to bag, add to basket, add to trolley, add to shopping *, add to order, add to my *, add to your *,
buy now, buy, buy it now, order now, pre-order, preorder, in den warenkorb, in den einkaufswagen,
zum warenkorb hinzufügen, kaufen, bestellen, ajouter au panier, acheter, commander, añadir al carrito,
añadir a la cesta, agregar al carr*, agregar, comprar, adicionar, aggiungi al carrello, acquista, in winkelwagen,
in winkelmand*, do koszyka, kup teraz, do košíku, do košíka, koupit, kúpiť, lägg i varukorg*, köp, læg i kurv*,
legg i handlekurv*, kjøp, ostoskoriin, kosárba, adaugă în coș, adauga in cos, в корзину, купить, купити, до кошика,
в кошик, купи, sepete ekle, satın al, στο καλάθι, thêm vào giỏ, mua ngay, beli, カートに入れる, カートに追加,
加入购物车, 加入購物車, 立即购买, 立即購買, 直接購買, 我要購買, 馬上購買, 放入購物車, 장바구니, 구매하기,
أضف إلى السلة
"""

# Texts that operate the card or decorate it, and so are never its name.
CONTROLS = f"""
{BUY}, quick view, quickview, quick shop, quick add, quick look, view, view details, view product, details, more info,
learn more, read more, see more, show more, shop now, compare, add to compare, wishlist, add to wish*, favorite*,
favourite*, select options, choose options, see options, new, sale, hot, best seller, bestseller, sponsored,
free shipping, free delivery, opens in a new *, new listing, merken, merkzettel, vergleichen, zum produkt, mehr, neu,
voir, aperçu rapide, comparer, nouveau, ver, ver detalles, ver más, vista rápida, comparar, nuevo, oferta,
envío gratis, frete grátis, dettagli, bekijk, подробнее, сравнить, быстрый просмотр, новинка, # review*, # * reviews,
# rating*, # colo*, # other colo*, # more colo*, #% off, out of # stars
"""
BADGES = """
new, new!, new listing, sale, hot, sponsored, sponsored ad, ad, best seller, bestseller, exclusive, neu, nouveau,
nouvelle annonce, nuevo, novo, nuovo, nieuw, nowość, новинка, neues angebot, opens in a new window or tab,
opens in a new tab, opens in a new window
"""

SOLD_OUT = """
sold out, soldout, out of stock, out-of-stock, no stock, not in stock, currently unavailable, unavailable,
not available, no longer available, discontinued, ausverkauft, nicht verfügbar, nicht lieferbar, nicht auf lager,
nicht vorrätig, nicht mehr verfügbar, vergriffen, épuisé*, rupture, indisponible, non disponible, plus disponible,
agotado, sin stock, sin existencias, no disponible, fuera de stock, esgotado, indisponível, sem estoque,
fora de estoque, esaurito, non disponibile, uitverkocht, niet op voorraad, niet leverbaar, niet beschikbaar,
niedostępn*, wyprzedan*, brak w magazynie, vyprodáno, není skladem, nedostupn*, vypredané, nie je na sklade,
ni na zalogi, nema na stanju, otsas, nav pieejam*, slutsåld, slut i lager, ej i lager, udsolgt, utsolgt,
ikke på lager, loppuunmyyty, elfogyott, nincs készleten, stoc epuizat, indisponibil, нет в наличии, распродан*,
нет на складе, снят с производства, немає в наявності, изчерпан*, tükendi, stokta yok, εξαντλ*, hết hàng, stok habis,
売り切れ, 在庫切れ, 在庫なし, 完売, 缺货, 无货, 售罄, 缺貨, 품절, غير متوفر, نفذت الكمية, אזל
"""
IN_STOCK = """
in stock, instock, available now, available online, only # left, # left, low stock, ready to ship, auf lager,
sofort lieferbar, lieferbar, sofort verfügbar, vorrätig, en stock, disponible, en existencia, em estoque, em stock,
disponível, disponibile, op voorraad, dostępny, w magazynie, skladem, skladom, i lager, på lager, varastossa,
raktáron, készleten, în stoc, in stoc, в наличии, в наявності, в наличност, stokta, διαθέσιμο, còn hàng, 在庫あり,
有货, 现货, متوفر
"""

SPONSORED = """
sponsored, sponsored ad, ad, ads, advertisement, advertising, promoted, gesponsert, anzeige, werbung, sponsorisé*,
publicité, patrocinado, promocionado, publicidad, publicidade, anúncio, sponsorizzato, pubblicità, gesponsord,
advertentie, sponsorowane, reklama, sponsrad, annons, реклама, sponsorlu, reklam, スポンサー, 広告, 广告, 廣告, 광고
"""

REFURBISHED = """
refurbished, renewed, remanufactured, reconditioned, generalüberholt, wiederaufbereitet, reconditionné*,
reacondicionado, recondicionado, ricondizionat*, odnowion*, repasovan*, восстановлен*, yenilenmiş, 整備済み
"""
USED = """
used, pre-owned, preowned, second hand, second-hand, open box, open-box, gebraucht, b-ware, occasion, d'occasion,
usado, seminuevo, segunda mano, usato, tweedehands, używan*, použit*, begagnad, б/у, ikinci el, 中古, 二手, 중고
"""
BRAND_NEW = "brand new, new with tags, new with box, condition: new, neuf, brandneu, totalmente nuevo, 新品"

BRAND_LABELS = """
brand, brand name, manufacturer, maker, by, marke, hersteller, marque, fabricant, marca, fabricante, produttore, merk,
marka, producent, značka, výrobce, varumärke, бренд, производитель, виробник, ブランド, メーカー, 品牌, 브랜드
"""
SELLER_LABELS = """
sold by, sold and shipped by, ships from and sold by, seller, verkauf durch, verkauft von, verkäufer, vendu par,
vendu et expédié par, vendeur, vendido por, vendido e entregue por, vendedor, venduto da, verkoop door, sprzedawca,
продавец, satıcı, 販売元, 판매자
"""
SKU_LABELS = """
sku, sku code, item, item no, item number, item code, item id, asin, post id, listing id, id produto, id producto,
numero oggetto, numéro de l'objet, šifra, sifra, קוד מוצר, product code, product id, product no, product number,
stock code, stock no, stock number, article, article no, article number, art, art no, art. no, catalog no, cat. no,
code, style, style no, style number, ref, nr ref, reference, art-nr, art.-nr, art.nr, art. nr, artnr, artikelnummer,
artikel-nr, artikelnr, bestellnummer, best.-nr, produktnummer, réf, référence, code article, code produit, referencia,
código, cód, codigo, cod, código do produto, referência, codice, codice articolo, codice prodotto, cod. art, kod,
kod produktu, indeks, symbol, kód, kód produktu, kód zboží, varenr, varenummer, tuotenumero, cikkszám, cod produs,
артикул, арт, код, код товара, код товару, ürün kodu, stok kodu, κωδικός, mã sản phẩm, 商品番号, 商品コード, 品番,
商品编号, 货号, 상품코드, מק"ט
"""
MPN_LABELS = """
mpn, mfr, mfg, mfr part, mfg part, mfr. part, manufacturer part number, manufacturer part, part no, part number, part,
model, model no, model number, herstellernummer, hersteller-nr, herst.-nr, référence fabricant, modelo, modello,
kod producenta, модель, 型番
"""
GTIN_LABELS = "gtin, gtin-13, ean, ean13, ean-13, upc, isbn, isbn-13, barcode, jan, código de barras, штрихкод"

REVIEWS = """
review*, rating*, bewertung*, rezension*, avis, évaluation*, opinion*, reseña*, valoracion*, calificacion*, avaliaç*,
recension*, beoordeling*, opini*, ocen*, recenz*, hodnocení, omdöme*, anmeldelse*, отзыв*, відгук*, yorum*,
değerlendirme*, đánh giá, レビュー, 件の評価, 评价, 评论, 리뷰, 상품평
"""
OUT_OF = "out of, of, von, sur, de, su, van, z, na, av, af, из, з, /"
STARS = "star*, stern*, étoile*, estrella*, estrela*, stell*, ster, sterren, gwiazd*, звезд*, yıldız"

# Headings over products that are not what the page is about.
RECOMMENDATIONS = """
related, similar, also like, may like, might like, might also, may also, also bought, also viewed, also purchased,
bought together, recently viewed, recommend*, suggest*, best sell*, bestsell*, top sell*, trending, most popular,
popular *, customers who, complete the look, goes well with, more from, more to, inspired by, browsing history,
you may, for you, ähnliche, kunden kauften, zuletzt angesehen, empfehl*, auch gefallen, auch interessieren, topseller,
similaire*, aimerez, consultés, meilleures ventes, recommand*, relacionado*, similares, recomend*, más vendido*,
mais vendido*, vistos recientemente, también, também, correlati, simili, consigliati, più venduti, gerelateerd*,
aanbevolen, ook leuk, podobne, polecane, ostatnio oglądane, doporuč*, nejprodávanější, najpredávanejšie, bestsellery,
çok satan*, meest verkocht*, populära, bästsäljare, похожие, рекоменд*, вы смотрели, хиты продаж, популярные, benzer,
önerilen, tương tự, おすすめ, 関連, 最近チェック, 推荐, 猜你喜欢, 推薦, 也看了, 也買了, 也买了, 相關商品, 相关商品,
קשורים, דומים, ذات صلة, مشابهة, súvisiace, související, samankaltai*, liknande, relaterade, lignende, hasonló,
similare, σχετικά, 추천
"""
RESULT_COUNT = """
# result, # results, # product, # products, # item, # items, # style, # styles, single result, # ergebnis*, # treffer,
# artikel, # produkt*, # résultat*, # produit*, # article*, # resultado*, # producto*, # artículo*, # produto*,
# risultat*, # prodott*, # articol*, # resultaat, # resultaten, # producten, # wynik*, # товар*, # результат*, # ürün,
# sonuç, # sản phẩm, # kết quả
"""
NO_RESULTS = """
no results, no products found, no products were found, no matches, nothing found, did not match any,
couldn't find any, could not find any, keine ergebnisse, keine treffer, keine produkte gefunden, aucun résultat,
aucun produit, sin resultados, no se encontraron, no hay resultados, nenhum resultado, nenhum produto encontrado,
nessun risultato, geen resultaten, brak wyników, ничего не найдено, sonuç bulunamadı
"""

# Fragments of class names, test ids and addresses. They are hints only.
NAME_MARKUP = r"name|title|titel|titre|titulo|nombre|nome|heading"
NOT_NAME_MARKUP = (
    r"brand|vendor|manufactur|marque|marca|seller|merchant|shop-?name|store-?name|categor|badge|flag|swatch|colou?r-?name|"
    r"rating|review|promo|sku|tooltip|btn|button"
)
BRAND_MARKUP = r"brand|vendor|manufactur|marque|marca|marke"
SOLD_OUT_MARKUP = r"(?:^| )(?!\S*(?:not?|hide|show|has|with)-)[a-z-]*(?:out-?of-?stock|sold-?out)(?: |$)"
SELLER_MARKUP = r"seller|merchant|shop-?name|store-?name"
DESCRIPTION_MARKUP = r"desc|summary|excerpt|teaser"
RATING_MARKUP = r"rating|stars?(?![a-z])|review|score"
CAROUSEL_MARKUP = r"carousel|caroussel|slider|swiper|slick|splide|flickity|glide--|owl-|translate(?:3d|x)?\("
RELATED_MARKUP = (
    r"related|recommend|upsell|up-sell|cross-?sell|recently|similar|also-|suggest|best-?sell|sidebar|mini-?cart|"
    r"cart-?drawer|mega-?menu"
)
ACTION_ADDRESS = (
    r"add[-_]?to[-_]?(?:cart|bag|basket|wish|compar|fav|list)|(?:[/=]|shopping[-_]?)(?:cart|basket|checkout|warenkorb|panier|carrito|carrinho|koszyk|wishlist|wish-list|compare|"
    r"favou?rites?|login|signin|sign-in|buy_now|quick[-_]?(?:view|shop|look))(?=[/?.&=_]|$)|[?&](?:add|action)="
)
ICON_ADDRESS = r"\.svg|icon|badge|sprite|logo|stars?[-_./\d]|rating|flag|swatch|button|btn|label|sticker"
