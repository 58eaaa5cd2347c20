"""Words that tell fares, jobs, stays, homes and events from goods, in the notation of `mining/phrases.py`."""

# A card with one of these is of goods, whatever else it says.
GOODS = """
    cart, basket, add to bag, trolley, in stock, out of stock, shipping, delivery, postage, bid, bids, sku,
    warenkorb, einkaufswagen, versand*, liefer*, gebot*, panier, livraison, en stock, enchère*, carrito, cesta, envío,
    carrello, spedizione, carrinho, frete, winkelwagen, bezorg*, voorraad, koszyka, dostawa, корзину, доставка, sepete,
    カート, 送料, 在庫, 购物车, 包邮, 장바구니, 배송
"""
FARE = """
    round trip, roundtrip, one way, nonstop, non-stop, # stop, # stops, layover, direct flight, departure, departs,
    arrival, arrives, economy, flight, flights, abflug, abfahrt, ankunft, direktflug, hinflug, umstieg*, escale*,
    aller-retour, aller simple, départ, arrivée, escala*, ida y vuelta, vuelo, salida, llegada, transbordo, partenza,
    arrivo, scalo, volo, voo, vertrek, aankomst, overstap*, odjazd, wylot, пересадк*, вылет, рейс, 出発, 到着, 航班
"""
DURATION = "# h, #h, # hr, # hrs, # hour*, # min*, #m, # std, # hora*, # heure*, # ore, # uur, # ч, #時間, #小时"
JOB = """
    salary, full time, full-time, part time, part-time, permanent, temporary, apply now, quick apply,
    easy apply, job, gehalt, vollzeit, teilzeit, festanstellung, salaire, cdi, cdd, temps plein,
    salario, jornada completa, stipendio, salário, salaris, wynagrodzenie, зарплата, опыт работы, 年収, 月給,
    時給, 正社員
"""
PAY_PERIOD = """
    a year, per year, per annum, p.a., /yr, /year, an hour, per hour, /hr, /hour, a month, per month, pro jahr, /jahr,
    pro stunde, par an, par mois, al año, anual*, all'anno, per jaar, в месяц, 万円
"""
STAY = """
    per night, a night, /night, / night, nightly rate*, # nights, pro nacht, /nacht, # nächte, par nuit, /nuit,
    # nuits, por noche, /noche, # noches, a notte, per notte, por noite, per nacht, za noc, за ночь, 1泊, 每晚
"""
LODGING = """
    hotel*, hostel*, resort, inn, room, rooms, guests, breakfast, cancellation, check-in, zimmer, frühstück, gäste,
    stornier*, hôtel, chambre*, annulation, habitaci*, desayuno, cancelación, camera doppia, отель, ホテル, 酒店
"""
ROOMS = """
    # bed, # beds, # bd, # bds, # br, bedroom, bedrooms, zimmer, # zi, #-zi, # pièces, chambres, # hab, habitaciones,
    dormitorios, # locali, quartos, kamers, slaapkamers, # pokoje, #-комн*, 間取り, ldk
"""
DWELLING = """
    # bath, # baths, # ba, bathrooms, apartment, condo, townhouse, detached, for rent, to rent, pcm, wohnfläche,
    wohnung, kaltmiete, grundstück*, einfamilienhaus, appartement, piso, baños, appartamento, apartamento,
    woning, mieszkanie, квартира, 賃貸, マンション
"""
AREA = "m², m2, #m2, #m², qm, sq ft, sq. ft, sqft, sq m, м², ㎡, 専有面積"
EVENT = """
    ticket*, doors, advance, rsvp, admission, venue, einlass, eintritt, vvk, billet*, entradas, biglietti, ingressos,
    kaarten, bilety, билет*, 開演, 前売
"""
