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
новая цена, 現在価格, 现价, 판매가, 할인가, clearance, outlet, deal, offer, special, promo price, yours for, you pay,
reduced, aktion*, angebot, unser preis, reduziert, soldes, soldé, rebaja*, promoción, promoção, offerta, aanbieding,
actieprijs, promocja, cena promocyjna, akce, akcia, akció*, rea, kampanjpris, tilbud, tarjous*, ofertă, акция, акція,
со скидкой, indirimli, sepette, セール, 特価
"""

# Words that leave an amount a plain price.
NEUTRAL = """
price, from, starting at, starting from, starts at, as low as, each, tax, taxes, brutto, gross, inc, unit, vat, gst,
buy it now, preis, ab, mwst, prix, dès, à partir de, ttc, precio, desde, iva, preço, a partir de, prezzo,
a partire da, prijs, vanaf, btw, cena, od, dph, pris, från, fra, moms, hinta, alkaen, цена, ціна, от, від, fiyat, kdv,
giá, harga, 価格, 税込, 最低價, 售價, 售价, 特價, 特价, 价格, 가격, السعر, מחיר
"""

# Nobody pays a former price, and few an advised one. A regular price is what is paid when nothing is on sale.
FORMER_BEFORE = """
was, were, previous*, before, old price, instead of, statt, vorher, bisher, alter preis, streichpreis, ehem*,
au lieu de, ancien prix, prix barré, antes, anterior, anziché, invece di, prezzo precedente, i.p.v, oude prijs, było,
původně, původní cena, pôvodná cena, tidigare, før, førpris, preț vechi, старая цена, было, стара ціна, eski fiyat,
過去価格, بدلا من, don't pay
"""
ADVISED_BEFORE = """
msrp, rrp, srp, compare at, compare to, compared at, compared to, comp. value, comparable value, elsewhere, uvp,
prix conseillé, pvpr, prezzo consigliato, adviesprijs, vejl, veil, ovh, piyasa fiyatı, 希望小売価格, 市场价
"""
REGULAR_BEFORE = """
reg, regular, regularly, orig, original*, list, list price, mrp, m.r.p, retail, value, valued at, typical*,
usual*, normal*, full price, strikethrough, ursprünglich*, regulärer preis, avant, prix initial, prix habituel,
prix public, prix de référence, pvc, precio regular, precio habitual, precio lista, precio de lista, pvp, era,
listino, van, cena regularna, cena katalogowa, běžná cena, bežná cena, ord, ordinarie, eredeti ár, prp, giá gốc,
giá niêm yết, 参考, 通常価格, 定価, 原价, 原價, 정가, قبل, worth, ticket price, pre-sale, wert, normalpreis,
listenpreis, valeur, prix de base, prix normal, valor de, valorado en, valore, prezzo pieno, waarde, t.w.v,
normale prijs, wartość, värde, normalpris, norm, normaalihinta, tavahind
"""
REGULAR_AFTER = """
value, msrp, rrp, uvp, retail, list price, reg, precio normal, normal, yerine, worth, wert, valeur
"""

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
najniższa cena, z # dni, prezzo più basso, prix le plus bas, lägsta pris, laagste prijs,
son # gün*
"""
SHIPPING = """
shipping, ship, delivery, postage, p&p, s&h, freight, versand*, lieferung, porto, livraison, frais de port, envío,
envio, despacho, frete, entrega, spedizione, consegna, verzend*, bezorg*, dostaw*, wysyłk*, doprava, frakt, fragt,
toimitus*, szállítás*, livrare, poštovné, poštnina, dostava, levering, leverans, μεταφορικά, αποστολή,
доставк*, kargo, vận chuyển, ongkir, 送料, 配送料, 运费, 運費, 배송비, شحن, משלוח
"""
# With these, a word of SHIPPING is a note on the price, not the name of a charge.
NOT_A_CHARGE = """
free, incl*, excl*, exc, plus, zzgl, inkl, kostenlos*, gratis, grátis, gratuit*, offert*, hors, compris*, inclu*,
versandkostenfrei, darmow*, zdarma, бесплатн*, bedava, ücretsiz, 無料, 込, 무료
"""

FREE = """
free, complimentary, kostenlos*, kostenfrei*, frei, gratis, grátis, gratuit*, offert*, darmow*, bezpłatn*, zdarma,
zadarmo, fri, ilmainen, ingyenes, бесплатн*, безкоштовн*, безплатн*, δωρεάν, bedava, ücretsiz, miễn phí, 無料, 무료, 免,
مجاني, חינם
"""
FREE_SHIPPING = "versandkostenfrei*, portofrei*, fraktfri*, fragtfri*, freeship, 包邮, 免運"
# With these, a delivery cost holds only for some orders.
SOME_ORDERS = """
over, above, from, order*, eligible, qualif*, spend, minimum, min, with, when, if, join, prime, member*, first, store,
pickup, pick up, collect, up to, ab, über, bei, mit, dès, à partir, avec, magasin, desde, a partir, superior*,
compra*, acima, con, com, sopra, oltre, da, vanaf, boven, od, nad, powyżej, från, över, fra, yli, felett, peste, от,
при, від, üzeri, 以上, 이상, 满, 滿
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

_MEASURES = """
kg, g, gr, mg, l, lt, ltr, ml, cl, dl, m, m2, m², qm, m3, m³, cm, lfm, oz, fl oz, fl. oz, fluid, lb, lbs, ft, sq, sqm,
square, yd, gal, qt, ounce, pound, foot, gram*, kilo*, quilo, liter, litre, litro, litr, meter, metre, metro, mètre,
wash, load, sheet*, serving, portion, dose, wl, waschladung, lavage, lavado, кг, г, л, мл, м, м², κιλό, κιλ, λίτρο,
公斤, 千克, 斤, 克, 升, キロ, كجم, كغ, كيلو, ק"ג
"""
_PIECES = """
ct, count, capsule, tablet, pod, roll, can, bottle, nappy, diaper, item, unit*, unid*, un, ud, u, ea, each, piece, pc,
pcs, pair, stück, stk, st, stuk, rolle, flasche, pièce, unité, pz, pezzo, szt, ks, kpl, tk, vnt, gab, db, buc, kom,
шт, бр, τεμ, adet, 個, 本, 枚, 件, 개
"""


_PER = "/,/ ,per ,pro ,je ,por ,par ,le ,la ,au ,al ,el ,o ,a ,za ,за ,pr ,pr. ,the ,x ,το ,每"


def _rates(units: str) -> str:
    pers = _PER.split(",")
    return ",".join(per + size + unit.strip() for per in pers for size in ("", "#", "# ") for unit in units.split(","))


UNIT_AFTER = _rates(_MEASURES)
# The price of one piece is the price, unless the card also shows the price of a pack of them.
PIECE_AFTER = _rates(_PIECES) + ", each, ea, apiece, c/u, cada, l'unité, l'un, chacun*, cad, cadauno, stück"
UNIT_BEFORE = """
unit price, price per, per kg, per litre, per unit, grundpreis, kilopreis, literpreis, stückpreis, prix au,
prix unitaire, precio por, preço por, prezzo al, prijs per, kiloprijs, cena za, cena jednostkowa, měrná cena,
jednotková cena, jmf*, jfr*, jämförpris, kilopris, literpris, enhedspris, enhetspris, kilohinta, vertailuhinta,
yksikköhinta, egységár, цена за, ціна за, birim fiyat*, kg =, l =, g =, ml =, m =, m² =, あたり, 当たり, 당, kg-preis,
kg price, preis/kg, preis/l, prix/kg, price/kg
"""

# A price that only some buyers get: with a shop's or a bank's card, a code, an app, a subscription or a trade-in.
SOME_BUYERS = """
member*, vip, club, clubcard, nectar, more card, loyalty, rewards price, rewards card, with rewards, plus price,
card price, cardholder*, card holder*, with card, w/ card, w/card, with * card, with * * card, with * * * card,
with * cards, store card, credit card, debit card, visa, mastercard, amex, american express, with prime, prime price,
prime exclusive, with plus, subscri*, autoship, auto-ship, auto delivery, auto-deliver*, auto-replenish*, auto-reorder,
repeat delivery, repeat order, recurring, with code, w/ code, use code, using code, with coupon, after coupon, coupon,
promo code, with voucher, after rebate, after cashback, student, trade price, business price, wholesale, dealer,
in the app, app only, first order, first purchase, new customer*, new user*, in app, app price, with app,
with exchange, with trade-in, after trade-in, with activation, with contract, bank offer, bank, signed in, logged in,
when you join, mitglied*, kundenkarte, mit karte, mit * karte, bonuskarte, mit app, mit der app, app-preis, clubpreis,
kartenpreis, treuepreis, mit code, mit gutschein, mit coupon, mit vertrag, abo, abopreis, spar-abo, sparabo, neukunde*,
adhérent*, membre*, avec le code, avec la carte, avec carte, avec votre carte, prix carte, fidélité, abonn*,
con tarjeta, tarjeta*, cmr, banco, socio*, miembro*, afiliad*, suscri*, cupón, con código, primera compra, cupom,
clube, cartão, assinante*, assinatura, recorrente, fidelidade, con carta, con la carta, fedeltà, soci, abbona*,
con codice, leden, ledenprijs, klantenkaart, bonuskaart, met kaart, met code, z kodem, z kartą, z aplikacją,
w aplikacji, klub*, subskrypc*, s kódem, s kartou, s aplikací, věrnostn*, vernostn*, předplatn*, pro členy, medlem*,
kundklubb*, stammis*, prenumer*, kanta-asiak*, jäsen*, kortilla, etukort*, plussa*, kliendikaar*, kaardiga, ar karti,
su kortele, lojalumo, kártyá*, hűség*, törzsvásárló*, cu cardul, cu card, s karticom, s kartico, с картой, по карте,
с карта, по промокоду, с промокодом, по подписке, клубн*, з карткою, за карткою, по картці, με κάρτα, μέλη, kupon*,
üye*, kart ile, kartla, kart'a, karta özel, premium ile, plus'a özel, abonelik*, thành viên, anggota, สมาชิก, 会員,
会员, 會員, 定期, クーポン, カード, 券后, 회원, 쿠폰, 카드, 와우, 정기배송, للأعضاء, بطاقة, מועדון
"""
CODES = """
code, coupon, voucher, gutschein, código, cupón, cupom, codice, kodem, kódem, kupon*, промокод*, クーポン, 券后, 쿠폰
"""
# After the lower of two prices, these open a condition, whatever card or club it names.
CONDITION_OPENERS = """
with, w/, when, if, using, mit, wenn, bei, beim, avec, si, en achetant, con, pagando, com, se, met, bij, als, z, s, med,
vid, ved, cu, с, при, з, με
"""
# These name the price beside a conditional one, though some hold a word of SOME_BUYERS.
ALL_BUYERS = """
non-member*, non member*, nonmember*, non-club, non-vip, non-prime, non-subscri*, guest price, without *, w/o *,
one-time, one time, one-off, single purchase, other payment*, nicht-mitglied*, nichtmitglied*, ohne *, einmalkauf,
einmalig*, non-adhérent*, non adhérent*, non-membre*, sans *, achat unique, sin tarjeta, sin suscri*, no socio*,
no miembro*, todo medio de pago, otros medios, compra única, sem cartão, outros meios, senza *, non soci,
acquisto singolo, niet-leden, zonder *, eenmalig*, bez kart*, bez aplika*, ej medlem*, icke-medlem*, ikke-medlem*,
ikke medlem*, ilman *, без карт*, без подписки, kartsız, 非会員, 非会员, 非會員, 비회원
"""
OTHER_SELLERS = """
more buying choices, more options, used for, otra opción, outra opção, other sellers, other offers, new offers,
used offers, new & used, used & new, used from, new from, open box from, open-box from, open box as low as,
open-box as low as, pre-owned from, refurbished from, buy used, marketplace from, andere angebote, weitere angebote,
gebraucht ab, b-ware, b-stock, autres vendeurs, autres offres, d'occasion dès, otras opciones, otros vendedores,
outras opções, інших продавців, других продавцов, innych sprzedawców, in used,
altri venditori, 中古品, こちらからもご購入, 최저
"""
MULTI_BUY_BEFORE = """
# for, # or more, buy #, any #, #+, case of, case price, bulk, multibuy, ab # fl*, ab # pack*, ab # kart*, multi-buy,
mix #, mix any #, # für, ab # st*, staffelpreis*, # pour, les #, # por, # voor, vanaf # *, leve #, levando #,
a partir de # un*, lleva #, llevando #, comprando #, atacado, mayorista, por mayor, od # szt, od # ks, # za, # för,
от # шт, від # шт, опт*, # al # öde, #ª un*, #da un*, segunda unidad, #nd item, second item, le #ème, le #e
"""
MULTI_BUY_AFTER = """
for #, when you buy, when buying, when you order, if you buy, with purchase of #, for # or more, # or more, #+ units,
#+ items, min. #, min #, minimum #, in any #, in a mix*, in a case, by the case, ab # st*, ab # fl*, ab # pack*,
ab # kart*, bei abnahme, beim kauf, bei kauf, bei # st*, dès # *, par #, par lot, pour # acheté*, pour l'achat de,
à partir de # *, a partir de # *, desde # un*, comprando, llevando, al comprar, na compra de, levando, acima de # un*,
acquistando, se acquisti, da # pezzi, vanaf # *, bij # stuks, bij aankoop, bij afname, przy zakupie, od # szt, od # ks,
při koupi, při nákupu, pri kúpe, vid köp, ved køb, ved kjøp, kun ostat, ostes #, perkant, pērkot, # db-tól, от # шт,
при покупке, від # шт, при купівлі, # adet ve üzeri, 個以上, 点以上, 件以上, 개 이상, まとめ買い, in any six, #ª un*,
#º un*, #da un*, #nd item, #nd one, second item, #ème produit, #e artikel, für # st*, when buy*, kun ostat #
"""

NET_OF_TAX = """
ex vat, ex. vat, ex.vat, ex-vat, excl vat, excl. vat, excl.vat, exc vat, exc. vat, excluding vat, without vat,
before vat, plus vat, + vat, +vat, vat excl*, ex tax, ex. tax, excl. tax, excl tax, exc. tax, excluding tax*,
before tax*, plus tax*, + tax, +tax, tax excl*, exclusive of *, exclude vat, exclude tax*, ex gst, ex. gst, excl. gst,
excl gst, + gst, +gst, plus gst, net, net price, netto, nettopreis*, exkl. mwst, exkl. ust, exkl. # % mwst,
exkl. #% mwst, zzgl. mwst, zzgl. ust, zzgl. # % mwst, zzgl. #% mwst, zzgl. #% ust, zzgl. ges* mwst, zzgl. ges*. mwst,
zzgl. mehrwertsteuer, ohne mwst, ht, h.t, htva, hors taxe*, hors tva, sin iva, + iva, +iva, más iva, iva no incl*,
sin impuestos, sin igv, neto, iva esclusa, iva escl, esclusa iva, senza iva, sem iva, s/ iva, s/iva, excl. btw,
ex. btw, ex btw, excl btw, exclusief btw, bez dph, brez ddv, bez pdv, fără tva, fara tva, + tva, áfa nélkül, + áfa,
+áfa, nettó, bez vat, bez pvn, be pvm, km-ta, ilma km, alv 0, alv. 0, veroton, exkl. moms, exkl moms, ex. moms,
ex moms, ekskl. moms, uden moms, eks. mva, ekskl. mva, без ндс, без пдв, без ддс, χωρίς φπα, + φπα, + kdv, +kdv,
kdv hariç, 税抜, 税別, 本体価格, 未稅, 不含税, 부가세 별도, vat 별도, غير شامل
"""
WITH_TAX = """
inc vat, inc. vat, inc.vat, inc-vat, incl vat, incl. vat, incl.vat, including vat, includes vat, include vat,
with vat, vat incl*, incl. #% vat, inc. #% vat, inc tax, inc. tax, incl. tax*, incl tax*, including tax*,
includes tax*, include tax*, tax incl*, taxes incl*, inclusive of *, inc gst, inc. gst, incl. gst, incl gst,
include gst, gst incl*, gross, brutto, bruttopreis*, inkl. mwst, inkl mwst, inkl. ust, inkl. # % mwst, inkl. #% mwst,
inkl. #% ust, inkl. ges* mwst, inkl. ges*. mwst, inkl. der ges* mwst, inkl. ges* mehrwertsteuer,
inkl. ges*. mehrwertsteuer, inkl. mehrwertsteuer, inklusive mwst, inklusive mehrwertsteuer, ttc, t.t.c, tvac,
tva incl*, tva comprise, taxes comprises, con iva, iva incl*, iva inc, incl. iva, incluye iva, incluyen iva,
impuestos incl*, iva compresa, com iva, c/ iva, c/iva, incl. btw, incl btw, inclusief btw, s dph, vč. dph, včetně dph,
vrátane dph, z ddv, s pdv, sa pdv, cu tva, tva inclus*, áfával, bruttó, z vat, ar pvn, su pvm, km-ga, sis. alv,
sis alv, verollinen, inkl. moms, inkl moms, med moms, inkl. mva, inkl mva, с ндс, вкл. ндс, з пдв, с ддс, με φπα,
kdv dahil, 税込, 含税, 含稅, 부가세 포함, vat 포함, شامل الضريبة
"""
# With these, "net" and "gross" are said of the contents.
WEIGHT = "weight, wt, vol, content*, qty, peso, contenido, poids, gewicht, inhalt, waga, masa, vikt, vægt"
PRICES = """
prices, preise, preisangaben, les prix, nos prix, precios, preços, prezzi, prijzen, ceny, cene, cijene, priser*, hinnat,
árak, áraink, prețuri*, preturi*, цены, ціни, цени, τιμές, fiyatlar*, 価格は, 表示価格
"""
# How the names of taxes are spelt: a page's notes on tax are sought only around these.
TAX_NAMES = """
VAT tax Tax GST MwSt Mwst MWSt MWST USt Mehrwertsteuer TTC TVA IVA BTW btw DPH DDV PDV PVN PVM ALV alv moms mva ÁFA
НДС ПДВ ДДС ΦΠΑ KDV brutto netto Brutto Netto 税 稅
"""

# As the whole of a label, these name the tax itself.
TAX = "tax, sales tax, vat, gst, mwst, ust, tva, iva, btw, moms, dph, ндс, kdv, 消費税"

RANGE_JOINS = """
-, –, —, ‒, ~, ～, 〜, …, ..., to, through, thru, up to, and, bis, bis zu, à, et, jusqu'à, a, al, y, hasta, até,
fino a, tot, t/m, do, až, till, til, la, до, έως, ile, đến, إلى, עד, max, maximum, max.
"""
# These make an amount the lowest of several prices.
FROM_BEFORE = """
from, starting at, starting from, starts at, starts from, starting, start at, as low as, ab, dès, à partir de,
a partir de, desde, a partire da, da, vanaf, v.a, od, już od, från, fra, alkaen, alk, alates, nuo, de la, от, від,
από, từ, mulai, ابتداء من, החל מ
"""
FROM_AFTER = """
and up, & up, onwards, -tól, -től, başlayan, ~, ～, 〜, から, より, 起, 부터
"""

# Fragments of class names and test ids. They are hints only.
REGULAR_MARKUP = (
    r"strik|stk-thr|through|cross(?:ed|out|price)|barr[eé]|tachad|riscad|(?<![a-z])(?:old|was|orig|rrp|msrp|mrp|uvp)|"
    r"compare|list-?price|price-+list|previous|before|retail|former"
)
CURRENT_MARKUP = r"current|final|special|(?<![a-z])(?:sale|now|new)|selling|actual|price-+(?:main|to-?pay)"
ASIDE_MARKUP = (
    r"instal+ment|parcel|cuota|monthly|financ|unit-?price|price-+(?:per-?)?unit|per-?unit|base-?price-?unit|"
    r"saving|(?<![a-z])saved?(?![a-z])|shipping|member|loyalty|coupon|cashback|"
    r"(?<![a-z])(?:club|vip)-?(?:card-?)?price|price-+(?:club|vip)|subscription|tier-?price|price-+tier|wholesale|multi-?buy"
)
NET_MARKUP = (
    r"(?<![a-z])(?:ex|exc|excl|excluding|without|no)-*(?:vat|tax|gst|btw)(?![a-z])|"
    r"netto|net-price|price-+(?:net|ht)(?![a-z])"
)
GROSS_MARKUP = (
    r"(?<![a-z])(?:inc|incl|including)-*(?:vat|tax|gst|btw)(?![a-z])|brutto|gross-price|price-+(?:gross|ttc)(?![a-z])"
)
RANGE_END_MARKUP = r"(?<![a-z])(?:max|maximum|highest)-?price|price-+(?:max|high|to)(?![a-z-])"
PRICE_MARKUP = r"price|preis|prix|precio|preco|prezzo|prijs|cena|fiyat"
