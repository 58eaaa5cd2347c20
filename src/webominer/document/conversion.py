"""Safe HTML as Markdown and as plain text."""

import re

import turbohtml

# Without a mark, 10<sup>3</sup> would read as 103.
_MARKDOWN = turbohtml.Markdown(converters={"sup": lambda _, text: f"<sup>{text}</sup>"})
_TEXT = turbohtml.PlainText(bullet="- ")
_RAISED_AFTER_DIGIT = re.compile(r"(?<=\d)<sup>(?=[\d−-])")


def to_markdown(html: str) -> str:
    return turbohtml.parse(html, positions=False).to_markdown(_MARKDOWN)


def to_text(html: str) -> str:
    """Paragraphs are parted by blank lines, lists are indented and tables aligned."""
    dom = turbohtml.parse(_RAISED_AFTER_DIGIT.sub("<sup>^", html), positions=False)
    for wordless in ("img, input", "a:empty", "p:empty"):  # each can leave the next one empty
        dom.remove(wordless)
    return dom.to_text(_TEXT)
