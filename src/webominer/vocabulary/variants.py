"""Words that tell one variant of a product from another, in lower case and without accents."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _meanings(*groups: str) -> dict[str, str]:
    """Each word of a group means the group's first word."""
    return {word: group.split()[0] for group in groups for word in group.split()}


COLOURS = _meanings(
    "black blk schwarz noir noire negro negra nero nera zwart preto svart czarny czarne musta черный",
    "white wht weiss blanc blanche blanco blanca bianco bianca branco bialy biale hvid белый",
    "red rot rouge rojo roja rosso rossa rood vermelho czerwony czerwone красный",
    "blue navy blau bleu bleue azul blu blauw niebieski niebieskie синий",
    "green grun vert verte verde groen zielony zielone зеленый",
    "yellow gelb jaune amarillo giallo geel amarelo zolty желтый",
    "grey gray grau gris grigio grijs cinza szary szare серый",
    "silver silber argent plata plateado argento zilver prata srebrny",
    "gold golden dore oro dorado goud zloty",
    "pink rosa roze rozowy",
    "purple violet lila violett morado violeta viola paars fioletowy",
    "orange naranja arancione arancio oranje laranja pomaranczowy",
    "brown braun marron marrone bruin brazowy",
    "cyan",
    "magenta",
    "beige",
)

AUDIENCES = _meanings(
    "men mens man herren homme hommes hombre uomo heren meskie gents",
    "women womens woman wmns ladies damen femme femmes mujer donna dames damskie",
    "kids kid junior jr youth boys girls kinder enfant enfants ninos nino bambini bambino dzieciece",
)

CONDITIONS = _meanings(
    "refurbished refurb renewed reconditioned remanufactured recertified generaluberholt reconditionne "
    "reacondicionado ricondizionato recondicionado odnowiony",
    "used preowned secondhand openbox gebraucht bware usado usato tweedehands uzywany",
)

# Other ways to write one word of a name.
SPELLINGS = _meanings(
    "2 ii two",
    "3 iii three",
    "4 iv four",
    "6 vi six",
    "7 vii",
    "8 viii",
    "pro professional prof",
    "windows win",
    "mac macintosh macosx osx",
    "upgrade upg upgr",
    "academic education educational edu",
    "deluxe dlx",
    "standard std",
)

# Phrases that are read as one word, so that their parts are not taken for an edition or an accessory.
COMPOUNDS = (
    "pre owned|second hand|open box|b ware|jewel case|mini itx|mini led|mini hdmi|ultra wide|ultra hd|ultra slim"
)

# A step up or down within one product line: "Pixel 8" is not "Pixel 8 Pro".
EDITIONS = _words("pro max plus ultra mini lite xl se fe ti super air oled xt mark cellular zero diet decaf")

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

SIZE_WORDS = _words("size grosse taille talla taglia maat rozmiar")
CLOTHING_SIZES = _meanings(
    "xxs 2xs xxsmall",
    "xs xsmall extrasmall",
    "s small klein petit",
    "m medium mittel moyen",
    "l large gross grand",
    "xl xlarge extralarge",
    "xxl 2xl xxlarge",
    "xxxl 3xl xxxlarge",
    "xxxxl 4xl",
)
# Words in a variant's label that name the option, or the lack of one, and are not its value.
OPTION_LABELS = SIZE_WORDS | _words(
    "colour color farbe couleur colore kleur kolor capacity volume weight length style flavour flavor material "
    "default title one pack of and"
)

# Things sold to go with another product.
ACCESSORIES = _words(
    "case cases cover sleeve skin pouch bag bumper protector film charger cable cord adapter adaptor dock "
    "mount arm arms stand riser bracket holder strap band battery remote filter cartridge refill replacement "
    "hood wipes warranty hulle schutzhulle tasche halterung kabel ladegerat schutzfolie coque housse etui "
    "support bras chargeur funda soporte cargador custodia supporto hoes hoesje monitorarm monitorhalterung"
)
# And the names of shelves that hold nothing else.
ACCESSORY_CATEGORIES = _words("accessories parts zubehor accessoires accesorios accessori akcesoria")

# What follows these words is what a product goes with, or comes with, and not what it is.
FOR_WORDS = _words("for fits compatible fur pour para per voor dla для")
BY_WORDS = _words("by von")  # before a maker's name
WITH_WORDS = _words("with w incl including includes mit inkl avec con com met")
