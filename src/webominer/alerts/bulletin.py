"""A digest's content, written out as plain text and as the HTML of a mail."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from webominer.model.text import printable

LINES_A_SECTION = 15  # a sale moves thousands of prices, and chat services cut long messages
# Mail programs drop style sheets, so each element carries its own style.
_PAGE = "max-width:680px;font:15px/1.5 system-ui,sans-serif;color:#1c2330"
_HEADING = "margin:24px 0 6px;padding-bottom:4px;border-bottom:1px solid #d9dde5;font-size:16px"


@dataclass(frozen=True, slots=True)
class Line:
    """`subject` is the link to `url`, and `rest` follows it."""

    subject: str
    rest: str = ""
    url: str | None = None

    @property
    def link(self) -> str | None:
        return self.url if self.url and self.url.lower().startswith(("http://", "https://")) else None


@dataclass(frozen=True, slots=True)
class Section:
    """Of a section that is not `whole`, only the first lines are shown."""

    heading: str
    lines: Sequence[Line]
    whole: bool = False

    def shown(self) -> Sequence[Line]:
        if self.whole or len(self.lines) <= LINES_A_SECTION:
            return self.lines
        return [*self.lines[:LINES_A_SECTION], Line(f"and {len(self.lines) - LINES_A_SECTION:,} more")]


def as_text(sections: Iterable[Section]) -> str:
    def lines(section: Section) -> Iterator[str]:
        yield section.heading
        for line in section.shown():
            yield f"- {line.subject}{line.rest}" + (f"\n  {line.link}" if line.link else "")

    return "\n\n".join("\n".join(lines(section)) for section in sections)


def as_html(sections: Sequence[Section]) -> str:
    parts = [f'<html><body><div style="{_PAGE}">']
    for section in sections:
        parts += [f'<h2 style="{_HEADING}">{_escaped(section.heading)}</h2>', '<ul style="margin:0;padding-left:20px">']
        parts += [*map(_item, section.shown()), "</ul>"]
    return "\n".join([*parts, '<p style="color:#5a6475">The attached workbook has every row.</p></div></body></html>'])


def _escaped(text: str) -> str:
    return escape(printable(text))


def _item(line: Line) -> str:
    if not line.link:
        return f"<li>{_escaped(line.subject + line.rest)}</li>"
    link, subject, rest = map(_escaped, (line.link, line.subject, line.rest))
    # Apprise makes the mail's text part from this HTML and drops every attribute, so the address also stands as text.
    return f'<li><a href="{link}">{subject}</a>{rest}<span style="display:none"> {link}</span></li>'
