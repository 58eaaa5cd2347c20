"""How currencies are written beside an amount.

Each sign maps to the currencies that use it, the commonest first. The page's country chooses among them.
"""

_DOLLARS = "USD CAD AUD NZD SGD HKD MXN ARS CLP COP UYU TWD BRL DOP JMD TTD BSD BBD BZD FJD GYD NAD XCD BND KYD"

_SIGNS = {
    "$ ＄": _DOLLARS,
    "US$ U$S U$D USD$": "USD",
    "C$": "CAD NIO",
    "CA$ CAD$ CDN$ Can$": "CAD",
    "A$ AU$ AUD$": "AUD",
    "NZ$": "NZD",
    "S$ SG$": "SGD",
    "HK$": "HKD",
    "NT$": "TWD",
    "MX$ Mex$ MXN$": "MXN",
    "AR$": "ARS",
    "CL$ CLP$": "CLP",
    "CO$ COL$ COP$": "COP",
    "RD$": "DOP",
    "R$": "BRL",
    "$U": "UYU",
    "€ Euro euro euros Euros EURO Eur eur": "EUR",
    "£ ￡": "GBP EGP GIP",
    "E£ ج.م ج.م. جنيه L.E L.E.": "EGP",
    "¥ ￥": "JPY CNY",
    "円 JP¥": "JPY",
    "元": "CNY TWD HKD",
    "CN¥ RMB": "CNY",
    "₩ ￦ 원": "KRW",
    "₹ रु रू रु. रू.": "INR NPR",
    "Rs Rs. RS RS. ₨": "INR PKR LKR NPR MUR",
    "৳ Tk Tk. টাকা": "BDT",
    "₽ руб руб. Руб Руб. рублей рубля": "RUB BYN",
    "б.р. бел.руб.": "BYN",
    "₴ грн грн. Грн Грн.": "UAH",
    "₸ тг тг. тенге": "KZT",
    "сом": "KGS",
    "сум сўм so'm soʻm": "UZS",
    "₺ TL": "TRY",
    '₪ ש"ח ש״ח NIS': "ILS",
    "₫ đ Đ VNĐ vnđ": "VND",
    "฿ บาท": "THB",
    "₱ Php PhP": "PHP",
    "₦": "NGN",
    "₵ GH₵ GH¢": "GHS",
    "₡": "CRC",
    "₲ Gs.": "PYG",
    "₾ ლარი": "GEL",
    "₼ ман. manat": "AZN",
    "֏ դր. դրամ": "AMD",
    "Lekë lekë Leke": "ALL",
    "රු රු.": "LKR",
    "Birr ብር": "ETB",
    "تومان": "IRT",  # ten rials; shops' usual code, as it has none in ISO 4217
    "د.ل د.ل.": "LYD",
    "ل.ل ل.ل.": "LBP",
    "د.ع د.ع.": "IQD",
    "₮": "MNT",
    "₭": "LAK",
    "៛": "KHR",
    "zł zl Zł": "PLN",
    "Kč Kc": "CZK",
    "lei Lei LEI": "RON MDL",
    "лв лв.": "BGN",
    "дин дин. din din.": "RSD",
    "ден ден.": "MKD",
    "kr kr. Kr Kr.": "SEK NOK DKK ISK",
    "Fr. SFr. sFr.": "CHF",
    "S/ S/.": "PEN",
    "Bs Bs.": "BOB VES",
    "B/.": "PAB",
    "Rp Rp.": "IDR",
    "RM": "MYR",
    "KSh Ksh KSH": "KES",
    "USh": "UGX",
    "TSh": "TZS",
    "FCFA CFA": "XOF XAF",
    "Dhs DHS Dh DH dh": "MAD AED",
    "د.إ د.إ.": "AED",
    "د.م د.م.": "MAD",
    "درهم": "AED MAD",
    "ر.س ر.س. \u20c1": "SAR",
    "ريال ریال ﷼": "SAR QAR OMR IRR YER",
    "ر.ق ر.ق.": "QAR",
    "ر.ع ر.ع.": "OMR",
    "د.ك د.ك. KD": "KWD",
    "د.ب د.ب.": "BHD",
    "د.ا د.أ د.ا. د.أ.": "JOD",
    "د.ت د.ت.": "TND",
    "د.ج د.ج. دج": "DZD",
    "دينار": "KWD JOD BHD IQD DZD TND LYD",
}

# These are also words, units or parts of model names, so they count only where a page writes its prices with them.
_DOUBTFUL = {
    "R": "ZAR",
    "Q": "GTQ",
    "Ft": "HUF",
    "ლ": "GEL",
    "رس": "SAR",
    "Ks": "MMK",
    "Br": "BYN ETB",
    "kn": "HRK",
    "KM": "BAM",
    "р р. Р": "RUB BYN",
    "SR": "SAR",
    "QR": "QAR",
    "BD": "BHD",
    "JD": "JOD",
    "RO": "OMR",
    "DT": "TND",
    "DA": "DZD",
    "LE": "EGP",
    "/-": "INR PKR BDT NPR LKR KES",
    ":-": "SEK",
    ",-": "EUR NOK DKK CZK",
}
_DOUBTFUL_CODES = "ALL AMD BAM BOB CRC CUP DOP GEL MAD MDL MOP PEN PHP RON RSD SOS TOP TRY"
_CODES = (
    "AED AFN AOA ARS AUD AZN BDT BGN BHD BND BRL BWP BYN CAD CHF CLP CNY COP CZK DKK DZD EGP ETB EUR FJD GBP GHS GTQ "
    "HKD HNL HRK HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KRW KWD KZT LAK LBP LKR LYD MKD MMK MNT MUR MXN "
    "MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PKR PLN PYG QAR RUB RWF SAR SEK SGD THB TND TTD TWD TZS UAH UGX USD UYU "
    "UZS VES VND XAF XCD XOF ZAR ZMW"
)

# How a hundredth is written after its number, with the signs of the currencies that have it, the commonest first.
MINOR_UNITS = {"¢": "$€", "￠": "$", "p": "£", "c": "$€R", "cent": "€$", "Cent": "€", "cents": "$€"}

# After these, as in "$7.7 billion" or "$90k", the digits are not the amount.
MAGNITUDES = r"[kKMB]|bn| ?(?:[mMbB]illion|[tT]rillion|Mio|Mrd|Milliard|millones|lakh|Lakh|crore|Crore)s?"


def _table(signs: dict[str, str], codes: str) -> dict[str, tuple[str, ...]]:
    table = {sign: tuple(currencies.split()) for group, currencies in signs.items() for sign in group.split()}
    return table | {code: (code,) for code in codes.split()}


DOUBTFUL_SIGNS = _table(_DOUBTFUL, _DOUBTFUL_CODES)
SIGNS = _table(_SIGNS, _CODES) | DOUBTFUL_SIGNS

# Where shops quote all prices before sales tax, so that a price without it is as comparable as any.
QUOTED_BEFORE_TAX = frozenset({"USD", "CAD"})

# Where the usual tax is 25%. Elsewhere, 25% taken off or added is a sale of 20% or its end.
QUARTER_TAX_CURRENCIES = frozenset(("DKK", "NOK", "SEK"))
