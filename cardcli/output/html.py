"""The pieces that every web page is made of. Users' text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape

from cardcli.output.formats import Row
from cardcli.wording import printable

# The style of each column that is not a plain figure. A narrow screen leaves out a "detail".
_KINDS = {"player": "name", "cause": "cause", "against": "text", "fault": "text", "elo": "text"}
_KINDS |= dict.fromkeys(["games", "W-D-L", "W-D-L-F", "points", "95%"], "detail")
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1b1b1b; background: #fff;
  margin: 0 auto; padding: 1rem; max-width: 100rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere } h2 { font-size: 1.15rem; margin: 2rem 0 .4rem }
p { max-width: 48rem; margin: .4rem 0; color: #444; overflow-wrap: anywhere }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: left;
  white-space: nowrap; border-bottom: 1px solid #ddd }
.figure, .detail { text-align: right }
.name { position: sticky; left: 0; background: #fff; white-space: normal;
  width: max-content; min-width: 7rem; max-width: min(24rem, 38vw); overflow-wrap: anywhere }
.cause { white-space: normal; min-width: 18rem; overflow-wrap: anywhere }
.grid td { text-align: right; padding: .2rem .25rem; font-size: .8rem }
.grid thead th { vertical-align: bottom; padding: .2rem 0; text-align: center; font-size: .85rem }
.grid thead div { display: inline-block; writing-mode: vertical-rl; transform: rotate(180deg);
  max-height: 12rem; white-space: normal; overflow-wrap: anywhere; text-align: left }
@media (max-width: 40rem) { .detail { display: none } th, td { padding: .2rem .35rem } }
summary { cursor: pointer; padding: .2rem 0; overflow-wrap: anywhere }
pre { background: #f4f4f4; padding: .6rem; max-width: 48rem; overflow-x: auto; font-size: .85rem }
pre.text { white-space: pre-wrap; overflow-wrap: anywhere }
h3 { font-size: 1rem; margin: 1.4rem 0 .4rem; overflow-wrap: anywhere }
img { width: 100%; min-width: 50rem; max-width: 80rem }
"""


def page(title: str, parts: Iterable[str], head: str = "") -> bytes:
    lines = [
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">{head}',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{text(title)}</title>\n<style>{_STYLE}</style>\n<h1>{text(title)}</h1>",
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
        pairs = zip(kinds, row, strict=True)
        return "".join(f'<{tag} class="{kind}">{text(value)}</{tag}>' for kind, value in pairs)

    return wrapped("", line("th", columns), (line("td", row) for row in cells))


def wrapped(kind: str, head: str, lines: Iterable[str]) -> str:
    body = "".join(f"<tr>{line}</tr>\n" for line in lines)
    whole = f'<table class="{kind}"><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>'
    return f'<div class="scroll">{whole}</div>'
