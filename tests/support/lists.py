"""Small list pages: papers, flights, songs and books, each in more than one design."""

import json

import webominer

PAPERS = [
    ("Sequential pattern mining in click streams", ["A. Writer", "B. Scribe"], "KDD", 2010),
    ("Wrapper induction without labelled pages", ["C. Penman"], "WWW", 2008),
    ("Closed sequential pattern mining at scale", ["D. Quill", "A. Writer", "E. Nib"], "ICDM", 2010),
    ("Aligning trees of irregular records", ["F. Inkwell", "G. Folio"], "VLDB", 2011),
    ("A survey of sequential pattern mining", ["H. Margin"], "KDD", 2013),
    ("Detecting template change on the web", ["I. Serif", "C. Penman"], "SIGIR", 2010),
]
BOOKS = [
    ("The Lighthouse Keeper of Skerry Point", "Ann Reed", "$12.50", "1999"),
    ("A Short History of Salt and Pepper", "Tom Birch", "$8.00", "2004"),
    ("Gardening on a Northern Balcony", "Eva Stone", "$21.75", "2015"),
    ("Night Trains Across the Continent", "Max Field", "$15.20", "2011"),
    ("Letters from the Winter Orchard", "Ida Brook", "$9.99", "1987"),
]
OTHER_BOOKS = [
    ("Bread for the Impatient Beginner", "Leo Marsh", "$14.00", "2020"),
    ("The Quiet Life of River Mussels", "Una Hill", "$31.40", "1994"),
    ("Maps of Places That Never Were", "Sam Glen", "$7.25", "2008"),
    ("Twelve Walks Around a Small Lake", "Pia Dale", "$18.60", "2001"),
]
LAMPS = {"Brass desk lamp": "49.00", "Paper floor lamp": "89.50", "Glass wall lamp": "35.00", "Clip lamp": "12.00"}
FLIGHTS = [
    ("Northwind Air", "06:15", "08:40", "2h 25m", "Nonstop", "$189.00"),
    ("Bluejay Airways", "09:30", "14:05", "4h 35m", "1 stop", "$1,094.50"),
    ("Northwind Air", "13:00", "15:20", "2h 20m", "Nonstop", "$240.00"),
    ("Meridian Lines", "18:45", "23:55", "5h 10m", "1 stop", "$99.90"),
]
ALBUMS = [
    ("Harbour Lights", 2019, [("Low Tide", "3:41"), ("Paper Boats", "4:05"), ("Salt Air", "2:58")]),
    ("Second Winter", 2021, [("First Frost", "5:12"), ("Long Way Round", "3:20")]),
    ("Open Windows", 2024, [("Morning Train", "3:03"), ("Attic", "4:44"), ("Home", "6:10"), ("Last Light", "2:31")]),
]


def page(body, title="Results", language="en"):
    menu = "".join(f'<li><a href="/#{name}">{name}</a></li>' for name in ("Home", "About", "Help", "News", "Contact"))
    return (
        f'<!doctype html><html lang="{language}"><title>{title}</title><header><nav><ul>{menu}</ul></nav></header>'
        f"<main><h1>{title}</h1>{body}</main><footer><p>Made up for a test.</p></footer></html>"
    )


def slug(text):
    return text.lower().replace(" ", "-")


def table(header, rows):
    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def paper_list(papers=PAPERS, extra=lambda title: ""):
    items = "".join(
        f'<li class="paper"><h3><a href="/#{slug(title)}">{title}</a></h3><p class="authors">'
        + ", ".join(f'<span class="author">{name}</span>' for name in authors)
        + f'</p><span class="venue">{venue}</span> <span class="year">{year}</span>{extra(title)}</li>'
        for title, authors, venue, year in papers
    )
    return page(f'<ol class="hits">{items}</ol>', "Papers")


def paper_table(papers):
    rows = [(year, title, venue, ", ".join(authors)) for title, authors, venue, year in papers]
    return page(table(("Jahr", "Titel", "Conference", "Autoren"), rows), "Publikationen", "de")


def flight_table(flights=FLIGHTS):
    return page(table(("Airline", "Departure", "Arrival", "Duration", "Stops", "Price"), flights), "Flights")


def discography(albums=ALBUMS):
    blocks = "".join(
        f'<section class="album"><h2>{album}</h2><span class="year">{year}</span><ol>'
        + "".join(f'<li class="song"><span>{song}</span> <span>{length}</span></li>' for song, length in songs)
        + "</ol></section>"
        for album, year, songs in albums
    )
    return page(f"<div>{blocks}</div>", "Discography")


def book_list(books=BOOKS):
    items = "".join(
        f'<li class="entry"><h3 class="a">{title}</h3><span class="b">{author}</span>'
        f'<span class="c">{price}</span><span class="d">{year}</span></li>'
        for title, author, price, year in books
    )
    return page(f'<ul class="entries">{items}</ul>', "Reading list")


def redesigned_book_list(books=BOOKS):
    """Other tags, other classes, and the fields in another order."""
    items = "".join(
        f'<article class="x9"><div class="q1"><em>{year}</em></div><p class="q2">{author}</p>'
        f'<div class="q3"><b>{price}</b></div><h2 class="q4">{title}</h2></article>'
        for title, author, price, year in books
    )
    return page(f'<section class="z">{items}</section>', "Reading list")


def shop_page(prices, block='<span class="price">${price}</span>', card="li"):
    """`block` is a card's price markup."""
    cards = "".join(
        f'<{card} class="tile"><a href="/item/{slug(name)}"><img src="/{slug(name)}.jpg"><h3>{name}</h3></a>'
        f"{block.format(price=price, trade=f'{float(price) * 0.8:.2f}')}<button>Add to cart</button></{card}>"
        for name, price in prices.items()
    )
    return page(f'<div class="grid">{cards}</div>', "Lamps")


def first_set(html, url="https://site.example/list", wrapper=None):
    """The first record set, as the JSON output has it."""
    return webominer.extract(html, url, wrapper).to_dict()["record_sets"][0]


def types_of(records):
    return {column["name"]: column["type"] for column in records["columns"]}


def values_of(records, *names):
    return [tuple(row[name] for name in names) for row in records["rows"]]


def query(run, db, sql):
    result = run("sql", sql, "--format", "json", "--db", db)
    assert result.code == 0, result.err
    return [tuple(row.values()) for row in json.loads(result.out)]
