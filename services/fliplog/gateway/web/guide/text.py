"""The guide's text, as Markdown and as HTML. The site and the docs both take it from `guide.md`."""

from functools import cache
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import jinja2
from markdown_it import MarkdownIt

_ADDRESS = "ADDRESS-OF-THE-ARENA"
"""Stands for the address in the HTML, so that the Markdown is parsed once for all visitors."""


class PublicQueue(NamedTuple):
    """What anyone may know of an arena's Kafka: its topics' prefix, and any published servers."""

    prefix: str
    servers: str | None


def guide_markdown(url: str, queue: PublicQueue | None) -> str:
    """The guide to the arena at `url`, with links that work from anywhere."""
    return _template().render(url=url, site=url, queue=queue)


def guide_html(url: str, queue: PublicQueue | None) -> str:
    return _html(queue).replace(_ADDRESS, escape(url))


@cache
def _html(queue: PublicQueue | None) -> str:
    parser = MarkdownIt("js-default")  # Tables, and no raw HTML.
    tokens = parser.parse(_template().render(url=_ADDRESS, site="", queue=queue))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", following.content.lower().replace(" ", "-"))
    return str(parser.renderer.render(tokens, parser.options, {}))


@cache
def _template() -> jinja2.Template:
    source = Path(__file__).with_name("guide.md").read_text(encoding="utf-8")
    template: jinja2.Template = jinja2.Template(
        source, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    return template
