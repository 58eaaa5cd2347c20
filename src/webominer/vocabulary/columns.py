"""Words that name a column, and words inside values, in several languages. All in lower case."""


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in table.items() for word in [name, *words.split()]}


# A word of a class name, a header or a label, and the column name that it stands for.
SYNONYMS = _by_word(
    {
        "title": "headline heading subject titel titre titulo título titolo tytuł название заголовок タイトル 标题",
        "name": "nom nombre nome naam nazwa имя 名前 名称",
        "description": "desc descr summary snippet excerpt abstract synopsis teaser blurb beschreibung descripción "
        "descripcion descrizione descrição omschrijving opis описание 説明 描述",
        "author": "authors byline creator writer autor autoren autores auteur auteurs autore автор 著者 作者",
        "artist": "singer performer band künstler interpret artiste artista исполнитель アーティスト 歌手",
        "album": "álbum альбом",
        "song": "songs track tracks lied chanson canción canzone песня",
        "price": "cost fare preis prix precio prezzo preço prijs cena pris цена 価格 价格",
        "salary": "wage pay gehalt salaire salario stipendio зарплата",
        "date": "published posted pubdate dateline timestamp datum fecha дата 日付 日期",
        "year": "yr jahr année annee año anno ano jaar rok год 年",
        "time": "zeit uhrzeit heure hora ora tijd время",
        "duration": "length runtime dauer länge durée duree duración duracion durata duração duur длительность",
        "departure": "depart departs dep abflug abfahrt départ salida partenza vertrek",
        "arrival": "arrive arrives arr ankunft arrivée llegada arrivo aankomst",
        "origin": "",
        "destination": "dest ziel destino",
        "airline": "carrier fluggesellschaft aerolínea",
        "stops": "stopovers layovers stopps escalas escales",
        "location": "place locality ort standort lieu ubicación luogo plaats",
        "city": "town stadt ville ciudad città город",
        "country": "pays país paese страна",
        "address": "addr adresse dirección indirizzo adres адрес",
        "phone": "tel telephone telefon téléphone teléfono",
        "company": "employer organization organisation firma unternehmen entreprise empresa azienda компания",
        "brand": "manufacturer marke hersteller marque marca merk бренд",
        "seller": "vendor merchant verkäufer vendeur vendedor",
        "category": "categories kategorie catégorie categoría categoria категория",
        "genre": "genres",
        "tags": "tag keywords topics",
        "venue": "conference booktitle",
        "journal": "",
        "publisher": "verlag éditeur editorial",
        "rating": "stars bewertung valoración valutazione рейтинг 評価",
        "reviews": "ratings bewertungen avis reseñas recensioni отзывы",
        "score": "",
        "votes": "",
        "views": "aufrufe vues",
        "comments": "replies kommentare commentaires comentarios",
        "citations": "cited cites",
        "status": "",
        "availability": "stock",
        "size": "größe taille tamaño",
        "user": "username",
        "sku": "",
        "isbn": "",
    }
)

# A constant word before a value that names it without a colon: "by Kim Lee".
LEAD_INS = _by_word({"author": "by von par por door"})

# Words of class names that say how a value looks or where it sits, and nothing of what it is.
_PRESENTATION = """
    active align alt and auto base bar black block blue body bold border bottom box btn button caption card cell
    center clamp clear clearfix col color column component container content copy css dark data default desktop
    detail details display div element ellipsis end entry even field first flex float font footer for full gray
    green grey grid group has head header hidden holder hover icon image img info inline inner item items justify
    label large last layout lazy lead left light line link links list listing main margin medium meta middle mobile
    module mono muted new normal nowrap num number odd only outer overflow padding primary product pull record red
    regular relative result results right root rounded row search secondary section semibold small span start strong
    style styled styles sub table text the tile top truncate txt type typography uppercase val value view visible
    weight white widget with wrap wrapper
"""
PRESENTATION = frozenset(_PRESENTATION.split())

# Units of a duration, and the seconds in each.
DURATION_UNITS = {
    word: seconds
    for seconds, words in {
        86400: "d day days tag tage jour jours día días giorno giorni dag dagen дн 日 天",
        3600: "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore u uur godz ч час часа часов "
        "時間 小时",
        60: "m min mins minute minutes minuten minuto minutos minuti minuut мин минут 分 分钟",
        1: "s sec secs second seconds sek sekunden seconde secondes segundos secondi с сек 秒",
    }.items()
    for word in words.split()
}

_STARS = """
    star stars stern sterne sternen étoile étoiles estrella estrellas stelle sterren estrelas
"""
STARS = frozenset(_STARS.split())
OUT_OF = ("out of", "of", "von", "sur", "de", "su", "van", "из")
O_CLOCK = ("h", "uhr", "uur", "hrs")
# Names of months and weekdays are Babel's. These languages are tried when the text's own does not know a word.
DATE_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "it", "pt", "nl", "pl", "sv", "ru", "tr", "da", "nb")
DATE_FILLERS = ("st", "nd", "rd", "th", "of", "at", "de", "er", "um", "uhr", "г", "年", "月", "日", "년", "월", "일")

# In a class or an id: what stands here is not the page's main list.
ASIDE_MARKUP = (
    r"side-?(?:bar|col|panel)|(?:right|left)-?(?:col|rail|bar|float)|related|recommend|similar|popular|trending|"
    r"facet|filter|refine|menu|footer|carousel|slider|cookie|sponsor"
)
