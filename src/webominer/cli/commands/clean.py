"""`webominer clean`."""

import json
from enum import StrEnum
from html import escape
from pathlib import Path
from typing import Annotated, Any

import typer

from webominer.cleaning.blocklist import Blocklist
from webominer.cleaning.content import Content, feature_content, filtered_content, main_content, main_document
from webominer.cleaning.features import Feature
from webominer.cleaning.filters import BEFORE_CHOOSING, Filters, Ignorable
from webominer.cli.console import say
from webominer.cli.options import RenderOption, UrlOption
from webominer.cli.output import Format, Output, OutputOption
from webominer.mining.obstacles import WARNINGS, find_obstacle
from webominer.model import InputError, UsageError
from webominer.model.text import printable
from webominer.sources.documents import read_document

_DEFAULTS = Filters()


class Markup(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
    TEXT = "text"
    JSON = "json"


_EXTENSIONS = {f".{markup}": markup for markup in Markup} | {
    ".md": Markup.MARKDOWN,
    ".htm": Markup.HTML,
    ".txt": Markup.TEXT,
}


def _filter(*names: str, help: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Filters", **settings)


def command(
    source: Annotated[str, typer.Argument(help="A saved page, an address, or - for standard input.")],
    main: Annotated[bool, typer.Option("--main", help="Keep only the main content.")] = False,
    feature: Annotated[
        Feature | None, typer.Option(case_sensitive=False, help="Keep only the block that is richest in this.")
    ] = None,
    cluster: Annotated[
        bool, typer.Option("--cluster", help="With --feature, keep the best cluster of blocks.")
    ] = False,
    format: Annotated[
        Markup | None,
        typer.Option(
            "--format", "-f", case_sensitive=False, help="By default what the extension of -o says, else markdown."
        ),
    ] = None,
    output: OutputOption = None,
    url: UrlOption = None,
    render: RenderOption = False,
    ignore: Annotated[
        list[str] | None,
        _filter(metavar="KINDS", help="Any of styles, images, links and forms, or none. By default styles,forms."),
    ] = None,
    ads: Annotated[bool, _filter("--remove-ads/--keep-ads", help="Advertisements, by structure and by server.")] = True,
    blocklist: Annotated[
        list[Path] | None, _filter(metavar="FILE", help="A hosts or EasyList file of more advertisements. Repeatable.")
    ] = None,
    link_lists: Annotated[
        bool | None,
        _filter("--remove-link-lists/--keep-link-lists", help="Removed by default, except with --main or --feature."),
    ] = None,
    link_ratio: Annotated[
        float, _filter(min=0, help="A link list has more links than this for each unlinked word.")
    ] = _DEFAULTS.link_ratio,
    empty_tables: Annotated[
        bool, _filter("--remove-empty-tables/--keep-empty-tables", help="Tables with next to nothing in them.")
    ] = True,
    table_chars: Annotated[
        int, _filter(min=0, help="An empty table has no picture, and fewer letters and digits than this.")
    ] = _DEFAULTS.table_chars,
    list_links: Annotated[
        bool | None, _filter(help="List the removed links at the end. On by default, except with --main or --feature.")
    ] = None,
) -> None:
    """Take the clutter out of a page, and print the rest as Markdown, HTML or text."""
    if main and feature:
        raise UsageError("--main and --feature each choose what to keep; give only one of them.")
    if cluster and not feature:
        raise UsageError("--cluster needs a feature to score blocks by; add one, as in --feature text.")
    output = None if output == Path("-") else output
    if not (markup := format or (_EXTENSIONS.get(output.suffix.lower()) if output else Markup.MARKDOWN)):
        raise UsageError(f"The name {output} does not say which format to write; add --format, as in --format text.")
    usual = BEFORE_CHOOSING if main or feature else _DEFAULTS
    filters = Filters(
        ignore=_ignorables(ignore) if ignore else usual.ignore,
        ads=ads,
        blocklist=_read_blocklists(blocklist) if blocklist else None,
        link_lists=(usual.link_lists or link_ratio != usual.link_ratio) if link_lists is None else link_lists,
        link_ratio=link_ratio,
        empty_tables=empty_tables,
        table_chars=table_chars,
        list_links=usual.list_links if list_links is None else list_links,
    )
    document = read_document(source, url=url, render=render)
    if feature:
        content = feature_content(document, filters, feature, cluster=cluster)
    elif main:
        content = main_content(main_document(document.html, document.url), filters)
    else:
        content = filtered_content(document, filters)
    if obstacle := find_obstacle(document):
        say(WARNINGS[obstacle])
    elif not content.html:
        say(f"No block of the page has {feature}." if feature else "Nothing is left of the page.")
    _write(content, markup, output, front_matter=main)


def _ignorables(lists: list[str]) -> frozenset[Ignorable]:
    names = {name for listed in lists for name in listed.lower().replace(",", " ").split()} - {"none"}
    if unknown := names - set(Ignorable):
        raise UsageError(f"--ignore does not know {min(unknown)!r}; choose from {', '.join(Ignorable)} and none.")
    return frozenset(map(Ignorable, names))


def _read_blocklists(paths: list[Path]) -> Blocklist:
    blocklist = Blocklist()
    for path in paths:
        try:
            blocklist.add(path.read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"{path} cannot be read ({error.strerror}); check the blocklist's path.") from error
    return blocklist


def _write(content: Content, markup: Markup, path: Path | None, *, front_matter: bool) -> None:
    output = Output(Format.JSON, path)
    byline = {"title": content.title, "author": content.author, "date": content.date and content.date.isoformat()}
    if markup is Markup.JSON:
        output.document(byline | {"text": content.text, "markdown": content.markdown, "html": content.html})
        return
    known = {name: value for name, value in byline.items() if value}
    if markup is Markup.HTML:
        head = ["<!doctype html>", '<meta charset="utf-8">', f"<title>{escape(known.pop('title', ''))}</title>"]
        head += [f'<meta name="{name}" content="{escape(value)}">' for name, value in known.items()]
        text = "\n".join([*head, content.html])
    elif markup is Markup.TEXT:
        text = content.text
    elif front_matter and known:
        # A JSON string is a YAML one; a reader that knows no front matter must meet no tag or link in it.
        fields = (f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in known.items())
        text = (
            "\n".join(["---", *fields, "---\n\n"]).replace("<", "\\u003c").replace("](", "]\\u0028") + content.markdown
        )
    else:
        text = content.markdown
    output.write(printable(text + "\n" * bool(text)))
