"""Words that mark an edition, in lower case and without accents."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These mark an edition only where they stand alone: "T7 Shield SSD" is one, "Shield Coated Cable" is not.
LONE_EDITIONS = _words(
    "s x z xs xxl xtx gre gtx goretex tkl lte evo neo turbo elite deluxe ultimate platinum signature limited supreme "
    "absolute fold shield fusion expansion reserva riserva gran"
)
# And these often only describe a thing, so a shared model code outweighs them: "F-91W Sport Watch".
DESCRIBING_EDITIONS = _words(
    "slim nano micro advance advanced essential essentials basic extreme extra total complete sport active touch "
    "flip edge note solar music studio wide tall petite mid kids baby mild strong intense sensitive reserve grand "
    "rose cherry vanilla lemon lime mint caramel strawberry mango peach"
)

# Wherever a name has one of these, it is not the plain product.
SPECIAL_KINDS = (
    "bundle|combo|organic|vegan|unsalted|unsweetened|unscented|decaffeinated|alkoholfrei|zuckerfrei|"
    "(?:sugar|gluten|lactose|alcohol|caffeine|fragrance) free"
)

# The word before one of these names an edition, unless it is a plain one.
EDITION_WORDS = _words("edition edicion edizione editie")
PLAIN_EDITIONS = _words("standard regular base new latest retail us uk eu english pc mac windows")

GENERATION_WORDS = _words("gen generation mark mk")
ORDINAL_ENDINGS = _words("st nd rd th")
