"""The words beside an amount that say what kind of amount it is.

Phrases are in lower case and parted by commas. `#` stands for a number and `*` for the rest of a word.
`_BEFORE` lists are sought just before the amount, `_AFTER` lists just after it, and the others on either side.
"""

CURRENT = """
now, sale, sale price, special price, discount price, discounted price, reduced price, our price, your price,
current price, new price, final price, offer price, deal price, today, only, jetzt, nur, sonderpreis, sonderangebot,
aktueller preis, angebotspreis, maintenant, prix actuel, prix promo*, prix réduit, prix spécial, ahora, oferta,
precio final, precio actual, precio especial, internet, online, preço promocional, preço especial, agora, à vista,
a vista, prezzo speciale, prezzo scontato, nu, voor, teraz, nyní, špeciálna cena, akční cena, nå, nyt, сейчас,
новая цена, 現在価格, 现价, 판매가, 할인가
"""

# Words that leave an amount a plain price.
NEUTRAL = """
price, from, starting at, starting from, starts at, as low as, each, tax, taxes, brutto, gross, inc, unit, vat, gst,
buy it now, preis, ab, mwst, prix, dès, à partir de, ttc, precio, desde, iva, preço, a partir de, prezzo,
a partire da, prijs, vanaf, btw, cena, od, dph, pris, från, fra, moms, hinta, alkaen, цена, ціна, от, від, fiyat, kdv,
giá, harga, 価格, 税込, 最低價, 售價, 售价, 特價, 特价, 价格, 가격, السعر, מחיר
"""

REGULAR_BEFORE = """
was, were, reg, regular, regularly, orig, original*, list, list price, msrp, rrp, srp, mrp, m.r.p, retail, compare at,
compare to, compared at, compared to, comp. value, comparable value, value, valued at, previous*, before, old price,
typical*, usual*, normal*, full price, instead of, elsewhere, strikethrough, statt, uvp, vorher, bisher, alter preis,
ursprünglich*, streichpreis, regulärer preis, ehem*, au lieu de, avant, ancien prix, prix initial, prix habituel,
prix conseillé, prix barré, prix public, prix de référence, pvc, antes, anterior, precio regular, precio habitual,
precio lista, precio de lista, pvp, pvpr, era, anziché, invece di, listino, prezzo consigliato, prezzo precedente,
i.p.v, van, adviesprijs, oude prijs, cena regularna, cena katalogowa, było, původně, původní cena, běžná cena,
bežná cena, pôvodná cena, ord, ordinarie, tidigare, før, førpris, vejl, veil, ovh, eredeti ár, preț vechi, prp,
старая цена, было, стара ціна, eski fiyat, piyasa fiyatı, giá gốc, giá niêm yết, 参考, 過去価格, 通常価格, 定価,
希望小売価格, 原价, 原價, 市场价, 정가, بدلا من, قبل
"""
REGULAR_AFTER = "value, msrp, rrp, uvp, retail, list price, reg, precio normal, normal, yerine"

SAVING_BEFORE = """
save, saves, saving*, you save, save up to, discount, discount of, rebate, reduced by, price drop, spare*, sparen,
ersparnis, rabatt, économi*, economi*, remise, réduction, ahorr*, descuento, dcto, desconto, poupe, risparmi*, sconto,
bespaar*, korting, oszczędz*, taniej o, rabat, ušetří*, sleva, zľava, spara, spar, säästä, экономия, скидка, выгода,
знижка, економія, indirim, tasarruf, kazanc*, giảm, tiết kiệm, hemat, 节省, 省, 立减, 直降, 割引, 値引, وفر, خصم
"""
SAVING_AFTER = """
off, saving*, discount, instant savings, rebate, cheaper, less, sparen, gespart, rabatt, günstiger, de remise,
de réduction, d'économie, offerts, supplémentaires, remboursés, de descuento, dcto, de ahorro, de desconto, di sconto,
korting, taniej, indirim*, 引き, オフ, 할인
"""

# Money that comes with the product, or that is asked for something else.
EXTRA = """
cashback, cash back, includes free, estimate, reward*, gift card, free gift, bonus, credit back, store credit, earn,
voucher, deposit, trade-in, protection plan, warranty, orders over, orders of, orders above, spend, purchase of,
min. spend, installation, fee, fees, import charges, pfand, gutschein, éco-part*, eco-part*, écotaxe, ecotaxe,
cagnott*, bon d'achat, reprise, regalo, acima de, compras superiores, quà, trả trước, бонус*, кешб*, кэшб*, балл*,
적립, ポイント, 返, 满, lowest price in, lowest price of, #-day lowest, #-day low, last # days, # tage*, niedrigster,
najniższa cena, z # dni, prezzo più basso, prix le plus bas, lägsta pris, laagste prijs, sin impuestos nacionales,
son # gün*
"""
SHIPPING = """
shipping, ship, delivery, postage, p&p, s&h, freight, versand*, lieferung, porto, livraison, frais de port, envío,
envio, despacho, frete, entrega, spedizione, consegna, verzend*, bezorg*, dostaw*, wysyłk*, doprava, frakt, fragt,
доставк*, kargo, vận chuyển, ongkir, 送料, 配送料, 运费, 運費, 배송비, شحن, משלוח
"""
# With these, a word of SHIPPING is a note on the price, not the name of a charge.
NOT_A_CHARGE = """
free, incl*, excl*, exc, plus, zzgl, inkl, kostenlos*, gratis, grátis, gratuit*, offert*, hors, compris*, inclu*,
versandkostenfrei, darmow*, zdarma, бесплатн*, bedava, ücretsiz, 無料, 込, 무료
"""

INSTALMENT_BEFORE = """
#x, # x, #x de, # x de, # payments, payments of, interest-free, instalment*, installment*, emi, financ*, lease,
pay in #, raten, monatlich, mtl, mensualit*, # fois, cuota*, # meses, mensualidades, msi, parcel*, # vezes, rate da,
# rate, raty, rata, splátk*, рассрочк*, в кредит, частями, taksit*, trả góp, cicilan, 月々, 分期, 월
"""
INSTALMENT_AFTER = """
/mo, /mo., /month, / month, / mo, /mth, per month, a month, monthly, p/m, /wk, p/w, pw, pcm, /week, per week, weekly,
/monat, / monat, mtl, im monat, pro monat, monatlich, /mois, / mois, par mois, /mes, / mes, al mes, mensual*, /mês,
por mês, sem juros, s/ juros, com juros, sin interés, sin intereses, al mese, /mese, per maand, /mnd, /mies*, /měs*,
/mån*, /md, /мес*, в месяц, /міс*, /ay, /tháng, /月, x #, x#
"""

_UNITS = """
kg, g, gr, mg, l, lt, ltr, ml, cl, m, m2, m², m3, m³, cm, oz, fl oz, fl. oz, lb, lbs, ft, sq, yd, gal, qt, ct, count,
ounce, pound, foot, gram*, kilo*, liter, litre, litro, meter, metre, metro, wash, load, sheet*, serving, capsule,
tablet, item, unit*, unid*, un, ea, each, piece, pc, pcs, pair, stück, stk, st, wl, pièce, pz, szt, ks, кг, г, л, мл,
шт, adet, 個, 本, 枚, 개
"""
UNIT_AFTER = ",".join(
    f"{per}{amount}{unit.strip()}"
    for per in ("/", "/ ", "per ", "pro ", "je ", "por ", "par ", "le ", "al ", "el ", "za ", "за ", "x ")
    for amount in ("", "#", "# ")
    for unit in _UNITS.split(",")
)
UNIT_BEFORE = """
unit price, price per, per kg, per litre, per unit, grundpreis, prix au, prix unitaire, precio por, preço por,
prezzo al, cena za, jmf*, jämförpris, kg =, l =, g =, ml =, m =, m² =, 당
"""

# A price that only some buyers get.
MEMBER = """
member*, vip, club, clubcard, loyalty, with card, with prime, prime price, prime exclusive, subscri*, autoship,
auto-ship, auto delivery, repeat delivery, with code, w/ code, use code, with coupon, after coupon, coupon,
promo code, after rebate, student, trade price, wholesale, dealer, in the app, app only, first order, new customer*,
new user*, in app, app price, with exchange, bank offer, mitglied*, mit code, mit gutschein, im abo, spar-abo,
adhérent*, membre*, avec le code, avec la carte, abonn*, con tarjeta, tarjeta, socio*, miembro*, cupón, con código,
cupom, clube, assinante*, con carta, con codice, leden, z kodem, z kartą, s kódem, s kartou, medlem*, с картой,
по карте, по промокоду, з карткою, kupon*, üye*, thành viên, 会員, 会员, 會員, クーポン, 券后, 회원, 쿠폰
"""
OTHER_SELLERS = """
more buying choices, more options, used for, otra opción, outra opção, other sellers, other offers, new offers,
used offers, new & used, used & new, used from, new from, open box from, open-box from, open box as low as,
open-box as low as, pre-owned from, refurbished from, buy used, marketplace from, andere angebote, weitere angebote,
gebraucht ab, b-ware, b-stock, autres vendeurs, autres offres, d'occasion dès, otras opciones, otros vendedores,
outras opções, altri venditori, 中古品, こちらからもご購入, 최저
"""
MULTI_BUY_BEFORE = """
# for, # or more, buy #, any #, #+, case of, case price, bulk, # für, ab # st*, # pour, # por, # voor, vanaf # *,
leve #, a partir de # un*, lleva #, od # szt, от # шт, опт*
"""
MULTI_BUY_AFTER = "for #, when you buy, when buying, ab # st*, bei abnahme, от # шт"

NET_OF_TAX = """
ex vat, ex. vat, ex.vat, excl vat, excl. vat, exc vat, exc. vat, excluding vat, + vat, +vat, ex tax, excl. tax,
excl tax, ex gst, ex. gst, excl. gst, netto, exkl. mwst, zzgl. mwst, ohne mwst, ht, hors taxe*, sin iva, + iva, +iva,
iva esclusa, sem iva, excl. btw, ex. btw, excl btw, bez dph, brez ddv, bez pdv, fără tva, áfa nélkül, nettó, bez vat,
exkl. moms, ekskl. moms, eks. mva, без ндс, + kdv, kdv hariç, 税抜, 税別
"""

# As the whole of a label, these name the tax itself.
TAX = "tax, sales tax, vat, gst, mwst, ust, tva, iva, btw, moms, dph, ндс, kdv, 消費税"

RANGE_JOINS = frozenset(("-", "–", "—", "~", "～", "〜", "to", "bis", "à", "a", "al", "até", "tot", "do", "till", "до"))

# Fragments of class names and test ids. They are hints only.
REGULAR_MARKUP = (
    r"strik|stk-thr|through|cross(?:ed|out|price)|barr[eé]|tachad|riscad|(?<![a-z])(?:old|was|orig|rrp|msrp|mrp|uvp)|"
    r"compare|list-?price|price-+list|previous|before|retail|former"
)
CURRENT_MARKUP = r"current|final|special|(?<![a-z])(?:sale|now|new)|selling|actual|price-+(?:main|to-?pay)"
ASIDE_MARKUP = (
    r"instal+ment|parcel|cuota|monthly|financ|unit-?price|price-+(?:per-?)?unit|per-?unit|base-?price-?unit|"
    r"saving|(?<![a-z])saved?(?![a-z])|shipping|member|loyalty|coupon|cashback"
)
PRICE_MARKUP = r"price|preis|prix|precio|preco|prezzo|prijs|cena|fiyat"
