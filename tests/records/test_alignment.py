from tests.support.lists import BOOKS, PAPERS, first_set, page, paper_list, table, values_of


def listed(*items):
    return first_set(page(f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"))


def test_a_missing_field_does_not_shift_its_neighbours():
    records = listed(
        "<h3>Harbour Lights</h3><span>2019</span><span>41:10</span><span>Blue Room Records</span>",
        "<h3>Second Winter</h3><span>38:02</span><span>Attic Tapes</span>",
        "<h3>Open Windows</h3><span>2024</span><span>Blue Room Records</span>",
        "<h3>Night Ferry</h3><span>2016</span><span>52:45</span><span>Old Mill Music</span>",
    )
    assert values_of(records, "year", "duration", "text") == [
        ("2019", "41:10", "Blue Room Records"),
        (None, "38:02", "Attic Tapes"),
        ("2024", None, "Blue Room Records"),
        ("2016", "52:45", "Old Mill Music"),
    ]


def test_an_empty_cell_keeps_its_column():
    rows = [("Oslo", "Norway", "Europe"), ("Lima", "", "America"), ("", "Kenya", "Africa"), ("Hanoi", "Vietnam", "")]
    records = first_set(page(table(("City", "Country", "Continent"), rows)))
    assert values_of(records, "city", "country", "continent") == [tuple(cell or None for cell in row) for row in rows]


def test_a_type_keeps_a_value_in_its_column_when_tags_are_swapped():
    records = listed(
        "<h3>Spring fair</h3><b>2025-04-12</b> <i>Town square</i>",
        "<h3>Summer concert</h3><b>2025-07-01</b> <i>River park</i>",
        "<h3>Autumn market</h3><b>Old harbour</b> <i>2025-10-18</i>",
        "<h3>Winter lights</h3><i>2025-12-05</i> <b>High street</b>",
    )
    assert values_of(records, "date", "text") == [
        ("2025-04-12", "Town square"),
        ("2025-07-01", "River park"),
        ("2025-10-18", "Old harbour"),
        ("2025-12-05", "High street"),
    ]


def test_a_title_stays_one_column_linked_or_not_and_whole_when_highlighted():
    records = listed(
        '<h3><a href="/1">Notes on <b>tea</b> and cake</a></h3><p>First of the series</p>',
        "<h3>Coffee without <b>tea</b></h3><p>Second of the series</p>",
        '<h3><a href="/3"><b>Tea</b></a></h3><p>Third of the series</p>',
    )
    assert values_of(records, "title", "url") == [
        ("Notes on tea and cake", "https://site.example/1"),
        ("Coffee without tea", None),
        ("Tea", "https://site.example/3"),
    ]


def test_the_parts_of_a_citation_are_columns():
    records = listed(
        *(f"{', '.join(by)}. <b>{title}</b>. <i>{venue}</i>, {year}." for title, by, venue, year in PAPERS)
    )
    assert values_of(records, "title") == [(title,) for title, *_ in PAPERS]
    assert [row["year"].rstrip(".") for row in records["rows"]] == [str(year) for *_, year in PAPERS]


def test_a_repeated_field_is_a_list():
    assert values_of(first_set(paper_list()), "author") == [(authors,) for _, authors, *_ in PAPERS]


def test_a_cell_that_spans_rows_is_in_each():
    rows = (
        "<tr><td rowspan=2>Harbour Lights<td>Low Tide<td>3:41<tr><td>Salt Air<td>2:58"
        "<tr><td rowspan=2>Second Winter<td>First Frost<td>5:12<tr><td>Attic<td>4:44"
    )
    records = first_set(page(f"<table><tr><th>Album<th>Song<th>Length</tr>{rows}</table>"))
    assert values_of(records, "album", "song") == [
        ("Harbour Lights", "Low Tide"),
        ("Harbour Lights", "Salt Air"),
        ("Second Winter", "First Frost"),
        ("Second Winter", "Attic"),
    ]


def test_paragraphs_of_a_review_are_one_text():
    paragraph = "The soup was hot, the bread was fresh, and nobody hurried us at all."
    records = listed(
        *(f"<h3>{by}</h3><div>{f'<p>{paragraph}</p>' * (n % 3 + 1)}</div>" for n, (_, by, *_) in enumerate(BOOKS))
    )
    assert [row["description"].count("soup") for row in records["rows"]] == [1, 2, 3, 1, 2]


def test_records_with_endless_fields_are_cut_short():
    def facts(record):
        return "".join(f"<p><b>Fact {record}x{n}:</b> value</p>" for n in range(90))

    assert len(listed(*(f"<h3>Entry {n}</h3>{facts(n)}" for n in range(4)))["columns"]) <= 200
