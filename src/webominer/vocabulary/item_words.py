"""What shops write on an item's own page. The notation is that of `price_labels`."""

# Labels of the fact that says whether the item is in stock.
STOCK_LABELS = """
availability, stock, stock status, stock level, status, inventory, units in stock, quantity in stock, in stock,
verfügbarkeit, lieferstatus, lagerbestand, bestand, disponibilité, disponibilidad, disponibilidade, estoque,
disponibilità, beschikbaarheid, voorraad, dostępność, dostupnost, dostupnosť, lagerstatus, saatavuus, elérhetőség,
készlet, disponibilitate, наличие, доступность, наявність, наличност, stok durumu, διαθεσιμότητα, tình trạng, 在庫,
在庫状況, 库存, 庫存, 재고, التوفر, זמינות
"""
# After such a label, these too mean in stock or sold out.
AVAILABLE = "available, yes, ja, oui, sí, sì, sim, tak, ano, да, есть, verfügbar, beschikbaar, dostępn*, var"
UNAVAILABLE = "no, none, nein, non, não, nee, nie, ne, brak, нет, немає, yok"
# Offered in place of a buy button.
NOTIFY = """
notify me, email me when, e-mail me when, email when available, tell me when, let me know when, join the waitlist,
join waitlist, back in stock alert, benachrichtig*, prévenez-moi, me prévenir, m'alerter, avísame, avisarme, avise-me,
avvisami, houd mij op de hoogte, powiadom, hlídat dostupnost, bevaka, сообщить о поступлении, уведомить, повідомити,
gelince haber ver, 再入荷, 入荷通知, 到货通知, 貨到通知
"""
# Further words for sold out, which only an item's page has.
GONE = """
has ended, was ended, listing ended, listing sold, no longer sold, no longer stocked, no longer for sale,
temporarily out of stock, temporarily unavailable, currently out of stock, currently sold out, back soon,
derzeit nicht verfügbar, derzeit nicht lieferbar, zurzeit nicht lieferbar, leider ausverkauft,
actuellement indisponible, n'est plus disponible, rupture de stock, ya no está disponible, no disponible por el momento,
produto indisponível, attualmente non disponibile, tijdelijk uitverkocht, tijdelijk niet leverbaar,
chwilowo niedostępny, momentálně nedostupn*, товар закончился, 現在在庫切れ, 現在お取り扱いできません, 目前无货
"""
# A sentence on stock that begins like this is about the page's item, unless it has one of `CONDITIONS`.
THIS_ITEM = """
this item, this product, this listing, this article, dieser artikel, dieses produkt, ce produit, cet article,
este producto, este artículo, este produto, questo prodotto, questo articolo, dit product, dit artikel, ten produkt,
этот товар
"""
CONDITIONS = (
    "if, when, in your, in store, in stores, for delivery, for pickup, for collection, wenn, falls, si, als, если"
)

# An amount that is labelled so is for something other than the item, new.
OTHER_GOODS = """
buy used, used from, used -, open box, open-box, refurbished from, buy refurbished, pre-owned from, replacement,
alternative, gift wrap*, gift box, engraving, add a *, add an *, protection plan, extended warranty, gebraucht kaufen,
gebraucht ab, nachfolge*, geschenkverpackung, garantieverlängerung, acheter d'occasion, emballage cadeau, comprar usado
"""
# What stands before, and after, the amount that an auction has reached.
CURRENT_BID = (
    "current bid, highest bid, high bid, aktuelles gebot, höchstgebot, enchère actuelle, puja actual, 現在価格"
)
BID_COUNT = "# bid, # bids, # gebot*, # enchère*, # puja*, # lance*, # biedingen"

# Headings over links to an item's variants.
VARIANTS = """
variants, variations, versions, options, sizes, colours, colors, available variants, available versions,
available options, available sizes, available colours, available colors, varianten, ausführungen, größen, variantes,
déclinaisons, tailles, tallas, varianti, taglie, warianty, varianty, varianter, варианты, варіанти, バリエーション
"""
# Choices that are made for an order, and do not change which item it is.
ADD_ONS = """
quantity, qty, gift wrap*, giftwrap*, gift box, gift message, gift option*, wrapping, warranty, protection, insurance,
care plan, delivery, deliver, shipping, pickup, pick up, installation, assembly, engraving, personali*, add-on*, addon*,
extras, accessor*, donat*, subscri*, one-time, one time, selling plan, purchase option*, frequency, payment, financ*,
instalment*, installment*, currency, country, language, sort, rating, no thanks, no thank you, menge, anzahl,
geschenk*, garantie*, versand*, lieferung, montage, gravur, zubehör, quantité, emballage cadeau, livraison, cantidad,
garantía, envío, quantidade, garantia, frete, quantità, garanzia, spedizione, aantal, ilość, gwarancja, dostawa,
количество, гарантия, доставка, 数量, buy new, buy used, neu kaufen, gebraucht kaufen
"""
# The first entry of a list box, which chooses nothing.
PLACEHOLDERS = """
please, select, choose, pick, bitte, wählen, auswählen, choisi*, sélection*, veuillez, seleccion*, elige, elija,
escolh*, selecion*, scegli*, selezion*, kies, selecteer, maak een keuze, wybierz, vyberte, zvolte, välj, vælg, velg,
valitse, выберите, оберіть, seçiniz, 選択, 请选择, 請選擇, 선택
"""
# Parameters of an address that name a variant.
VARIANT_PARAMETERS = (
    r"variant|variation|v$|v_id|sku|option|attribute|group\[|dwvar|size|colou?r|number$|farbe|taille|couleur|talla"
)

# Headings of the parts of an item's page.
SECTIONS = """
description, product description, product details, product information, specification*, technical *, tech specs,
features, additional information, more information, about this *, item description, item specifics, dimensions,
materials, ingredients, care instructions, size guide, size chart, write a review, customer reviews, beschreibung,
produktbeschreibung, produktdetails, artikelbeschreibung, technische daten, eigenschaften, caractéristiques,
fiche technique, détails du produit, descriptif, descripción, características, especificaciones, ficha técnica,
descrição, especificações, descrizione, caratteristiche, scheda tecnica, beschrijving, omschrijving, specificaties,
productinformatie, opis, opis produktu, specyfikacja, dane techniczne, popis, parametry, parametre, beskrivning,
beskrivelse, specifikationer, kuvaus, tuotetiedot, leírás, descriere, specificații, описание, характеристики, опис,
ürün açıklaması, ürün özellikleri, περιγραφή, χαρακτηριστικά, mô tả, thông số *, deskripsi, spesifikasi, 商品説明,
商品の説明, 商品詳細, 仕様, 商品详情, 商品介绍, 规格参数, 商品介紹, 商品規格, 商品說明, 상품정보, 상세정보,
الوصف, المواصفات, תיאור
"""
SEARCH_TITLES = """
results for, result for, search results, you searched, search:, suchergebnis*, ergebnisse für, treffer für, suche nach,
résultats, resultados, risultati, zoekresultaten, resultaten voor, wyniki wyszukiwania, výsledky, результаты поиска,
arama sonuçları, 検索結果, 搜索结果, 搜尋結果, 검색결과
"""

# Patterns for addresses, and for the names of forms and their fields, in lower case. They are hints only.
ITEM_ADDRESS = (
    r"/(?:p|dp|ip|pd|pdp|itm|item|items|products?|produkt|produit|producto|produto|prodotto|artikel|goods|tovar)/[^/?]|"
    r"(?:products?|item|goods|article|artikel|prod)_?(?:id|no|code)=|id_product=|"
    r"[?&](?:pid|sku)=|product[-_]?(?:info|detail)"
)
LIST_ADDRESS = (
    r"/(?:c|cat|category|categories|product-category|collections?|kategorie|categorie|categoria|search|suche|brands?|"
    r"tag|browse|list)[/?.]|[?&](?:q|query|search|keywords?|page|sort|order(?:by)?|cat|category(?:_?id)?|cpath)=|^/?\?$"
)
CART_MARKUP = (
    r"add[-_]?(?:to|2)[-_]?(?:cart|bag|basket)|(?:cart|basket)[-_/.]add|buy[-_]?(?:now|button|btn|form|box)|"
    r"product[-_]?form"
)
QUANTITY_MARKUP = r"quantity|qty|menge|anzahl|cantidad|quantidade|quantite|aantal|ilosc|mnozstvi"
FILTER_MARKUP = r"filter|facet|refine|layered|price-slider|range-slider"
