"""What a product card says of its stock and its options. The notation is that of `price_labels`."""

STOCK_LABELS = """
availability, stock, stock status, in stock, qty, quantity available, verfügbarkeit, lagerbestand, bestand,
disponibilité, disponibilidad, existencias, disponibilidade, estoque, disponibilità, beschikbaarheid, voorraad,
dostępność, dostupnost, dostupnosť, lagerstatus, saatavuus, elérhetőség, disponibilitate, наличие, наявність,
stok durumu, διαθεσιμότητα, 在庫, 库存
"""
# As the whole of a text, these say that the item is in stock.
AVAILABLE = "available, verfügbar, beschikbaar, dostępn*, dostupn*, tillgänglig, saatavilla, elérhető, доступ*"
# With these, a word on stock is about a branch, a way of delivery or some of the sizes.
STOCK_ELSEWHERE = """
store*, pickup, pick up, pick-up, collect*, nearby, near you, delivery, shipping, some, size*, filiale*, markt,
abholung, größe*, magasin*, retrait, taille*, tienda*, retiro, talla*, loja*, negozio, winkel*, salon*, prodejn*,
butik*, магазин*
"""
# What stands in the buy button's place on an item that is sold out.
NOTIFY_ME = """
notify me, notify when *, notify me when *, notify me when in stock, notify me when back in stock, email me when *,
email when available, join waitlist, join the waitlist, benachrichtigen, benachrichtige mich, me prévenir,
prévenez-moi, m'alerter, avísame, avise-me, avvisami, houd mij op de hoogte, powiadom mnie, powiadom o dostępności,
hlídat dostupnost, bevaka, сообщить о поступлении, повідомити про наявність, gelince haber ver, 再入荷*, 到货通知
"""

CHOOSE_OPTIONS = """
select option*, choose option*, see options, view options, show options, select an option, choose an option,
select size, select a size, choose size, choose a size, select variant, choose variant, # options, # variants, # sizes,
more sizes, multiple variants, ausführung wählen, optionen wählen, optionen auswählen, variante wählen,
varianten ab, größe wählen, # varianten, choix des options, choisir les options, choisir des options,
choisir une option, choisir la taille, seleccionar opciones, elegir opciones, ver opciones, ver opções,
escolher opções, selecionar opções, scegli, scegli le opzioni, opties selecteren, kies opties, opties kiezen,
wybierz opcje, wybierz wariant, výběr možností, zvolte variantu, välj alternativ, vælg muligheder, velg alternativ,
valitse vaihtoehdoista, opciók választása, selectează opțiunile, выберите параметры, оберіть опції, seçenekler,
オプションを選択, 选择选项, 옵션 선택
"""

# Fragments of class names. They are hints only.
IN_STOCK_MARKUP = r"(?:^| )(?:[a-z-]+--|is-)?in-?stock(?: |$)"
DISABLED_MARKUP = r"(?:^| |-)disabled(?: |$)"
OPTIONS_MARKUP = r"product-type-(?:variable|grouped|configurable)"
