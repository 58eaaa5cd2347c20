"""One list in the many layouts that sites give it. Each must come out as a row a record, and a column a field."""

import pytest

import webominer
from tests.support.lists import first_set, page

FIELDS = ("title", "person", "town", "date", "note")
TALKS = [
    dict(zip(FIELDS, talk, strict=True))
    for talk in [
        ("Mending old clocks", "Ann Reed", "Leeds", "3 May 2024", "Springs, wheels and where to find them today"),
        ("Bees in the city", "Tom Okafor", "York", "9 May 2024", "What a roof needs before it can hold a hive"),
        ("A short history of ink", "Mia Lund", "Bath", "21 May 2024", "From oak galls to the cartridge"),
        ("Rivers under our streets", "Raj Patel", "Leeds", "2 June 2024", "A walk along culverts that few have seen"),
        ("Bread without yeast", "Eva Novak", "Hull", "11 June 2024", "Bring a jar, and take a starter home with you"),
        ("Reading the night sky", "Li Wen", "York", "30 June 2024", "Held outdoors unless it rains"),
        ("Knots for everyone", "Sam Hart", "Derby", "4 July 2024", "Six knots that cover nearly every need"),
        ("Why bridges stand", "Zoe Marsh", "Bath", "18 July 2024", "Arches, cables and the forces that run in them"),
    ]
]
LINK = "<a href='/talks/{n}'>{title}</a>"
SPACER = "<tr><td colspan=2>&nbsp;</td></tr>"


def rows(*cells):
    return "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in cells)


def labelled(pattern, *names):
    return "".join(pattern.replace("LABEL", name.title()).replace("VALUE", f"{{{name}}}") for name in names)


FACTS = ("person", "town", "date")
TABLES = {
    "two like rows and a spacer": rows((LINK, "{date}"), ("{person}", "{town}")) + SPACER,
    "two plain rows and a spacer": rows(("{title}", "{date}"), ("{person}", "{town}")) + SPACER,
    "two rows of words and a spacer": rows(("{title}", "{person}"), ("{note}", "{town}")) + SPACER,
    "two like rows": rows((LINK, "{date}"), ("{person}", "{town}")),
    "three rows of one cell": rows((LINK,), ("{person}",), ("{note}",)) + "<tr><td><hr></td></tr>",
    "three rows of one cell, with no spacer": rows((f"<b>{LINK}</b>",), ("<i>{person}</i>",), ("{note}",)),
    "a wide row between": rows((LINK, "{date}"))
    + "<tr><td colspan=2>{note}</tr>"
    + rows(("{person}", "{town}"))
    + SPACER,
    "two wide rows": f"<tr><td colspan=2>{LINK}</tr>" + rows(("{person}", "{town}")) + "<tr><td colspan=2>{note}</tr>",
    "a numbered first row": f"<tr class=a><td>{{n}}.<td><td>{LINK}<tr><td colspan=2><td class=sub>"
    "<span>{person}</span> | <span>{date}</span><tr class=gap>",
    "rows that a class tells apart": "<tr class=head><td>{title}<td>{person}<tr class=more><td>{note}<td>{town}",
    "a cell across both rows": f"<tr><td rowspan=2>{{date}}<td>{LINK}<td>{{town}}<tr><td>{{person}}<td>{{note}}",
    "an optional third row": rows((LINK, "{date}"), ("{person}", "{town}")) + "[" + rows(("{note}", "")) + "]" + SPACER,
    "a spacer of dashes": rows((LINK, "{date}"), ("{person}", "{town}"), ("- - -", "")),
    "labelled rows under a title": rows((LINK,)) + labelled("<tr><td><b>LABEL</b><td>VALUE", *FACTS),
    "only labelled rows": labelled("<tr><td>LABEL<td>VALUE", "title", *FACTS) + SPACER,
    "rows with header cells": labelled("<tr><th>LABEL<td>VALUE", "title", *FACTS),
    "a body for each record": "<tbody>" + rows((LINK, "{date}"), ("{person}", "{town}")) + "</tbody>",
    "striped pairs": f"<tr class=r{{stripe}}><td>{LINK}<td>{{date}}<tr class=r{{stripe}}><td>{{person}}<td>{{town}}"
    + SPACER,
    "a picture beside three rows": f"<tr><td rowspan=3><img src='/{{n}}.jpg'><td>{LINK}"
    + rows(("{person}",), ("{note}",)),
    "a spacer between and after": rows((LINK, "{date}")) + SPACER + rows(("{person}", "{town}")) + SPACER * 2,
    "links in both rows": rows((LINK, "{date}"), ("<a href='/by/{n}'>{person}</a>", "{town}")) + SPACER,
    "an optional second row": rows((LINK, "{person}", "{date}")) + "[<tr><td><td colspan=2>{note}]" + SPACER,
    "an optional middle row": rows((f"<b>{LINK}</b>",)) + "[" + rows(("{note}",)) + "]" + rows(("{date}",)) + SPACER,
    "an optional labelled row": labelled("<tr><td>LABEL:<td>VALUE", "title", "person")
    + labelled("[<tr><td>LABEL:<td>VALUE]", "town")
    + labelled("<tr><td>LABEL:<td>VALUE", "date"),
    "two labelled values a row": f"<tr><td colspan=4>{LINK}<tr>"
    + labelled("<td>LABEL<td>VALUE", "person", "town")
    + "<tr>"
    + labelled("<td>LABEL<td>VALUE", "date", "note"),
    "a title in a header cell": f"<tr><th colspan=2>{LINK}" + rows(("{person}", "{town}"), ("{date}", "{note}")),
    "a table in each row": "<tr><td><table>" + rows((LINK, "{date}"), ("{person}", "{town}")) + "</table>" + SPACER,
    "blocks of one class in a cell": rows(
        (LINK + "<div class=g>{person}</div><div class=g>{town}<i> {n}</i></div>", "{date}")
    ),
    "lines in a cell": rows((LINK, "{person}<br>{town}", "{date}")),
    "elements in a cell": rows((f"{LINK} <small>{{person}}</small>", "<span>{town}</span> <span>{date}</span>")),
    "a value before an element": rows((LINK, "{person} <span class=where>{town}</span>", "{date}")),
}
BLOCKS = {
    "paragraphs between rules": f"<p>{LINK}</p><p>{{person}}</p><p>{{note}}</p><hr>",
    "blocks before an empty one": "<div>{title}</div><div>{date}</div><div>{note}</div><div class=clear></div>",
    "lines between breaks": f"{LINK}<br>{{person}}<br>{{date}}<br><br>",
    "a table each, of two rows": "<table>" + rows((LINK, "{date}"), ("{person}", "{town}")) + "</table><br>",
    "rows of blocks": f"<div class=row><div>{LINK}</div><div>{{date}}</div></div>"
    "<div class=row><div>{person}</div><div>{town}</div></div><div class=gap></div>",
    "terms and definitions": f"<h3>{LINK}</h3><dl>" + labelled("<dt>LABEL<dd>VALUE", *FACTS) + "</dl>",
    "a heading and labelled paragraphs": f"<h3>{LINK}</h3>" + labelled("<p><strong>LABEL</strong> VALUE</p>", *FACTS),
    "bold lines between breaks": "<b>{title}</b><br>{person}<br><i>{town}</i><br><hr>",
    "values between dots": f"<div><h3>{LINK}</h3><p>{{person}} · {{town}} · {{date}}</p></div>",
    "icons before values": f"<div><h3>{LINK}</h3><p><i class=who></i> {{person}} <i class=pin></i> {{town}}</p></div>",
    "an element that only some have": f"<div><h3>{LINK}</h3><p>{{note}}[ <span class=t>{{town}}</span>]</p></div>",
    "two spans in a text": f"<div><h3>{LINK}</h3><p><span>{{person}}</span> <span>{{town}}</span> {{note}}</p></div>",
    "two spans in a link": "<p><a href='/t/{n}'><span>{title}</span> <span>{person}</span></a> {date}</p>",
    "a table and a paragraph": "<table>" + rows((LINK, "{date}")) + "</table><p>{note}</p><hr>",
    "a table of facts each": f"<div><h3>{LINK}</h3><table>"
    + labelled("<tr><td>LABEL<td>VALUE", *FACTS)
    + "</table></div>",
    "labels with no colon": f"<div><h3>{LINK}</h3>"
    + labelled("<div class=f><span class=k>LABEL</span><span class=v>VALUE</span></div>", *FACTS)
    + "</div>",
    "labels and values side by side": f"<div><h3>{LINK}</h3>"
    + labelled("<div>LABEL</div><div>VALUE</div>", *FACTS)
    + "</div>",
    "an optional labelled item": f"<div><h3>{LINK}</h3><ul><li><b>Speaker</b> {{person}}[<li><b>Town</b> {{town}}]"
    "<li><b>About</b> {note}</ul></div>",
    "labels on one line": f"<div><h3>{LINK}</h3><p>" + labelled("<b>LABEL:</b> VALUE ", *FACTS, "note") + "</p></div>",
    "bold labels in long text": f"<div><h3>{LINK}</h3><p>"
    + labelled("<b>LABEL</b> VALUE ", *FACTS, "note")
    + "</p></div>",
    "plain labels before elements": f"<div><h3>{LINK}</h3><p>"
    + labelled("LABEL: <b>VALUE</b> ", *FACTS)
    + "</p></div>",
    "labels in one text": f"<div><h3>{LINK}</h3><p>Speaker: {{person}} | Town: {{town}} | Day: {{date}}</p></div>",
    "labelled lines": f"<div><h3>{LINK}</h3><p>" + labelled("LABEL: VALUE<br>", *FACTS, "note") + "</p></div>",
    "labelled items": f"<div><h3>{LINK}</h3><ul>"
    + labelled("<li>LABEL: VALUE", "person", "town", "note")
    + "</ul></div>",
    "a list of unlike facts": f"<div><h3>{LINK}</h3><ul><li>{{person}}<li>{{town}}<li>{{note}}</ul></div>",
    "facts in spans of one class": f"<div><h3>{LINK}</h3><span class=m>{{person}}</span> <span class=m>{{town}}</span>"
    "[ <span class=m>{note}</span>]</div>",
    "elements in a sentence": f"<div><h3>{LINK}</h3><p>Given by <span>{{person}}</span> in <span>{{town}}</span> on "
    "<time>{date}</time></p></div>",
    "a citation": f"<p>{{person}}. {LINK}. <i>{{town}}</i>, <span>{{date}}</span>.</p>",
    "a date that opens a long text": f"<div><h3>{LINK}</h3><p><span class=d>{{date}}</span> {{note}}</p></div>",
    "fields inside one link": "<a href='/t/{n}'><b>{title}</b> <span>{person}</span> <em>{town}</em></a>",
    "a heading with a second field": f"<div><h3>{LINK} <small>{{person}}</small></h3><p>{{note}}</p></div>",
    "formatting that parts fields": "<p><strong>{title}</strong> <em>{person}</em> <u>{town}</u></p>",
    "a link that holds text and an element": "<div><a href='/t/{n}'>{title} <span>{date}</span></a><p>{note}</p></div>",
}
LAYOUTS = {name: ("table", layout) for name, layout in TABLES.items()} | {
    name: ("div", layout) for name, layout in BLOCKS.items()
}


def shown(layout, number):
    """What stands in square brackets is only in two records of three."""
    before, _, rest = layout.partition("[")
    optional, _, after = rest.partition("]")
    return before + optional * (number % 3 != 2) + after


def listing(name, talks):
    tag, layout = LAYOUTS[name]
    records = (shown(layout, n).format(n=n, stripe=n % 2, **talk) for n, talk in enumerate(talks, 1))
    return page(f"<{tag}>{''.join(records)}</{tag}>")


def check(found, name, talks):
    layout = LAYOUTS[name][1]
    columns = [[bare(row[column["name"]]) for row in found["rows"]] for column in found["columns"]]
    for field in (field for field in FIELDS if f"{{{field}}}" in layout):
        assert [talk[field] if field in shown(layout, n) else None for n, talk in enumerate(talks, 1)] in columns


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_record_is_a_row_and_each_field_a_column(name):
    check(first_set(listing(name, TALKS)), name, TALKS)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_wrapper_reads_the_same_layout_on_a_shorter_page(name):
    wrapper = webominer.learn(listing(name, TALKS))
    for talks in (TALKS[:2:-1], TALKS[4:6]):
        check(first_set(listing(name, talks), wrapper=wrapper), name, talks)


def bare(cell):
    """A label that shares its value's text stays in the cell, as it is shown."""
    return cell.rpartition(": ")[2].rstrip(".") if isinstance(cell, str) else cell


@pytest.mark.parametrize(
    "between",
    [{3: SPACER, 6: SPACER}, dict.fromkeys((2, 4, 6), SPACER), dict.fromkeys(range(8), SPACER)],
    ids=["threes", "pairs", "each"],
)
def test_like_rows_stay_apart_however_they_are_spaced_and_striped(between):
    row = f"<tr class=shade{{stripe}}><td>{LINK}<td>{{person}}<td>{{date}}"
    records = (between.get(n, "") + row.format(n=n, stripe="AB"[n % 2], **talk) for n, talk in enumerate(TALKS))
    assert len(first_set(page(f"<table>{''.join(records)}</table>"))["rows"]) == len(TALKS)


def test_a_short_track_list_outranks_a_sidebar_and_a_few_long_teasers():
    tracks = rows(*((f"{n:02}", talk["title"], f"3:{n}4") for n, talk in enumerate(TALKS[:5], 1)))
    albums = "".join(f"<li>{LINK}<i>CD-{{n}}</i>".format(n=n, **talk) for n, talk in enumerate(TALKS))
    news = "".join(f"<div><h3>{talk['title']}</h3><p>{talk['note'] * 3}</p></div>" for talk in TALKS[:3])
    found = first_set(page(f"<table>{tracks}</table><ul id=right-column>{albums}</ul><section>{news}</section>"))
    assert [row["duration"] for row in found["rows"]] == ["3:14", "3:24", "3:34", "3:44", "3:54"]
