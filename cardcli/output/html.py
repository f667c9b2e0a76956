"""The pieces that every web page is made of. Users' text is escaped here."""

import os
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from cardcli.errors import BadInput
from cardcli.output.formats import Row
from cardcli.wording import printable

# The style of each column that is not a plain figure.
_KINDS = {"player": "name", "cause": "cause", "against": "text", "fault": "text", "elo": "text"}
OPENING = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">'  # as in every release


def old_text(path: str) -> str:
    """Return the start of the file that a page would replace, or "" if nothing would be lost."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(1 << 20)
    except OSError as error:
        problem = f"--html would overwrite {path}, which cannot be read ({error.strerror})"
        raise BadInput(f"{problem}; give another name") from None


def is_page_with(mark: str, old: str) -> bool:
    """Return whether `page` wrote the text, with this mark. A feedback page has another head."""
    return old.startswith(f'{OPENING}\n<meta name="viewport"') and mark in old


def page(title: str, parts: Iterable[str], head: str = "") -> bytes:
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    lines = [
        OPENING + head,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{text(title)}</title>\n<style>{style}</style>\n<h1>{text(title)}</h1>",
        *parts,
        "</html>\n",
    ]
    return "\n".join(lines).encode()


def paragraph(words: str) -> str:
    return f"<p>{text(words)}</p>"


def verbatim(lines: str, kind: str = "") -> str:
    """Show lines as they are. With the `kind` "text", long ones wrap."""
    escaped = "\n".join(map(text, lines.splitlines()))
    return f'<pre class="{kind}">{escaped}</pre>'


def text(value: object) -> str:
    return "" if value is None else escape(printable(str(value)))


def table(columns: Sequence[str], cells: Sequence[Row]) -> str:
    kinds = [_KINDS.get(column, "figure") for column in columns]

    def line(tag: str, row: Row) -> str:
        return "".join(cell(tag, kind, value) for kind, value in zip(kinds, row, strict=True))

    return wrapped("", line("th", columns), (line("td", row) for row in cells))


def cell(tag: str, kind: str, value: object) -> str:
    content = text(value)
    if kind == "name":  # A browser limits the width of a block, but not that of a cell.
        content = f"<div>{content}</div>"
    return f'<{tag} class="{kind}">{content}</{tag}>'


def wrapped(kind: str, head: str, lines: Iterable[str]) -> str:
    body = "".join(f"<tr>{line}</tr>\n" for line in lines)
    whole = f'<table class="{kind}"><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>'
    return f'<div class="scroll" tabindex="0">{whole}</div>'
