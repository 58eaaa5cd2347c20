"""Units of measure as shops write them, in lower case and without accents."""

# Spellings: (dimension, size in the dimension's base unit). The first spelling names the unit.
_UNITS = {
    "inch inches in \" '' zoll pouce pouces pulgada pulgadas pollici polegadas tum cali cala 인치 インチ 英寸": (
        "length",
        2.54,
    ),
    "mm": ("length", 0.1),
    "cm см": ("length", 1.0),
    "m meter meters metre metres": ("length", 100.0),
    "ft foot feet": ("length", 30.48),
    "mb": ("storage", 0.001),
    "gb go gib гб": ("storage", 1.0),
    "tb тб": ("storage", 1000.0),
    "mg": ("mass", 0.001),
    "g gr gram grams gramm г": ("mass", 1.0),
    "kg kilo кг": ("mass", 1000.0),
    "oz ounce ounces": ("mass", 28.3495),
    "lb lbs pound pounds": ("mass", 453.592),
    "ml мл": ("volume", 1.0),
    "cl": ("volume", 10.0),
    "l ltr liter liters litre litres litro litros л": ("volume", 1000.0),
    "floz": ("volume", 29.5735),
    "gal gallon gallons": ("volume", 3785.41),
    "w watt watts вт": ("power", 1.0),
    "kw": ("power", 1000.0),
    "v volt volts": ("voltage", 1.0),
    "mah": ("charge", 1.0),
    "ah": ("charge", 1000.0),
    "hz гц": ("frequency", 1.0),
    "mhz": ("frequency", 1e6),
    "ghz": ("frequency", 1e9),
    "mp megapixel megapixels": ("resolution", 1.0),
}

# Spelling: (unit, dimension, size).
UNITS = {
    spelling: (spellings.split()[0], dimension, size)
    for spellings, (dimension, size) in _UNITS.items()
    for spelling in spellings.split()
}

# Words after a number of items ("6-pack"), before it ("pack of 6"), and that stand for one.
PACK_AFTER = "pack packs pk pak pcs pieces count ct stuck stk er-pack erpack er-set unidades uds pezzi szt stuks"
PACK_BEFORE = "pack of|set of|box of|case of|lot of|lot de|pack de|paquete de|confezione da|set van"
PACK_WORDS = {"twin pack": 2, "twinpack": 2, "two pack": 2, "double pack": 2, "doppelpack": 2, "triple pack": 3}
