"""How a page that answers 200 says that it, or its item, is no more. In the notation of `shop_words`."""

# As a page's heading or title.
NOT_FOUND = """
not found, 404 error, error 404, cannot be found, can't be found, can’t be found, could not be found,
couldn't be found, can't find, can’t find, couldn't find, couldn’t find, could not find, does not exist, doesn't exist,
no longer exists, no such page, no such product, nicht gefunden, existiert nicht, fehler 404, introuvable,
non trouvé*, n'existe pas, n'existe plus, erreur 404, no encontrad*, no existe, não encontrad*, non trovat*,
niet gevonden, nie znaleziono, nie została znaleziona, nenalezen*, hittades inte, ikke fundet, ikke funnet, ei löytynyt,
bulunamadı, не найден*, 見つかりません, 页面不存在, 找不到
"""

# Near an item's name. One of these counts when it is a notice: the whole text, or a sentence about `THIS_ITEM`.
DISCONTINUED = """
discontinued, no longer available, no longer sold, no longer for sale, no longer on sale, no longer stocked,
no longer offered, no longer sell, no longer stock, no longer carry, nicht mehr verfügbar, nicht mehr lieferbar,
nicht mehr erhältlich, nicht mehr im sortiment, n'est plus disponible, n’est plus disponible, n'est plus en vente,
n'est plus commercialisé*, descatalogad*, descontinuad*, ya no está disponible, non è più disponibile,
fuori produzione, niet meer leverbaar, niet meer verkrijgbaar, uit het assortiment, wycofany z oferty, utgått, udgået,
снят с производства, снят с продажи, 販売終了, 已下架, 已停产
"""
THIS_ITEM = """
this product, this item, this model, this article, this line, the product, the item, sorry, unfortunately,
dieser artikel, dieses produkt, der artikel, leider, ce produit, cet article, este producto, este artículo,
este produto, questo prodotto, questo articolo, dit product, dit artikel, ten produkt, этот товар, товар,
この商品, 该商品
"""
