"""`report --html`: one page that needs no other file."""

import os
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.output import rows, screen
from cardcli.output.formats import Row
from cardcli.stats.standings import HeadToHead, Tally
from cardcli.system import writing
from cardcli.wording import counted, printable

_MOST_FAULTS = 50  # listed for each player
_DETAILS = ("games", "W-D-L", "W-D-L-F", "points", "95%")  # left out on a narrow screen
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
.name { position: sticky; left: 0; background: #fff; max-width: min(16rem, 38vw);
  overflow: hidden; text-overflow: ellipsis }
.cause { white-space: normal; min-width: 18rem; overflow-wrap: anywhere }
.grid td { text-align: right; padding: .2rem .25rem; font-size: .8rem }
.grid thead th { vertical-align: bottom; padding: .2rem 0; text-align: center; font-size: .85rem }
.grid thead div { display: inline-block; writing-mode: vertical-rl; transform: rotate(180deg);
  max-height: 9rem; overflow: hidden; text-overflow: ellipsis }
.grid .name { max-width: min(10rem, 30vw) }
@media (max-width: 40rem) { .detail { display: none } }
summary { cursor: pointer; padding: .2rem 0; overflow-wrap: anywhere }
img { width: 100%; min-width: 50rem; max-width: 80rem }
"""


class Page:
    """Collects each player's first faults as games arrive, then writes the page."""

    def __init__(self, path: str) -> None:
        if not Path(path).parent.is_dir():
            raise BadInput(f"--html: the folder {Path(path).parent} is not there; make it first")
        if os.path.isfile(path) and Path(path).suffix.lower() not in (".html", ".htm"):
            raise BadInput(f"--html would overwrite {path}; give it a name such as standings.html")
        self.path = path
        self.faults: defaultdict[str, list[rows.FaultRow]] = defaultdict(list)
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        for fault in rows.fault_rows(outcomes):
            self.counts[fault.player][fault.fault] += 1
            if len(self.faults[fault.player]) < _MOST_FAULTS:
                self.faults[fault.player].append(fault)

    def save(self, title: str, tally: Tally, plot: bytes | None) -> None:
        """`plot` is an SVG."""
        standings = tally.standings()
        columns, cells = screen.standings_cells(standings, tally.by_elo())
        notes = (
            screen.standings_legend(standings, tally.by_elo())
            + tally.few_deals()
            + tally.warnings()
        )
        parts = [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_text(title)}</title>\n<style>{_STYLE}</style>\n<h1>{_text(title)}</h1>",
            f"<p>{counted(tally.games, 'game')} on {counted(tally.deals, 'deal')}.</p>",
            f"<h2>Standings</h2>\n{_table(columns, cells)}",
            *(f"<p>{_text(note)}</p>" for note in notes),
            "<h2>Head to head</h2>",
            f"<p>How many {'chips' if tally.banking else 'points'} a game the row's player is "
            "ahead of the column's. Bold: the 95% interval leaves out 0.</p>",
            _grid([row.player for row in standings], tally.opponents(), tally.head_to_head()),
            "<h2>Faults</h2>",
            *(map(self._faults_of, sorted(self.counts)) if self.counts else ["<p>None.</p>"]),
        ]
        if plot:
            source = f"data:image/svg+xml;base64,{b64encode(plot).decode()}"
            about = "Standings, margins and running totals"
            parts.append(
                f'<h2>Plot</h2>\n<div class="scroll"><img alt="{about}" src="{source}"></div>'
            )
        writing.save(self.path, "\n".join([*parts, "</html>\n"]).encode())

    def _faults_of(self, name: str) -> str:
        kinds = self.counts[name]
        listed = self.faults[name]
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        cells = [(row.game, row.seat, row.move, row.fault, row.cause) for row in listed]
        table = _table(("game", "seat", "move", "fault", "cause"), cells)
        if kinds.total() > len(listed):
            table += (
                f"<p>These are the first {len(listed)}. <code>--show faults</code> has all.</p>"
            )
        return f"<details><summary>{_text(name)}: {counts}</summary>\n{table}</details>"


def _text(value: object) -> str:
    return "" if value is None else escape(printable(str(value)))


def _table(columns: Sequence[str], cells: Sequence[Row]) -> str:
    kinds = [
        {"player": "name", "cause": "cause", "fault": "text", "elo": "text"}.get(
            column, "detail" if column in _DETAILS else "figure"
        )
        for column in columns
    ]

    def line(tag: str, row: Row) -> str:
        pairs = zip(kinds, row, strict=True)
        return "".join(f'<{tag} class="{kind}">{_text(value)}</{tag}>' for kind, value in pairs)

    return _wrapped("", line("th", columns), (line("td", row) for row in cells))


def _wrapped(kind: str, head: str, lines: Iterable[str]) -> str:
    body = "".join(f"<tr>{line}</tr>\n" for line in lines)
    table = f'<table class="{kind}"><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>'
    return f'<div class="scroll">{table}</div>'


def _grid(players: list[str], opponents: list[str], margins: list[HeadToHead]) -> str:
    met = {(row.player, row.opponent): row for row in margins}
    most = max((abs(row.margin) for row in margins), default=0) or 1

    def cell(row: HeadToHead | None) -> str:
        if row is None:
            return "<td></td>"
        text = f"{row.margin:+z.1f}" if most < 10 else f"{row.margin:+z,.0f}"
        colour = (
            f"{'33,102,172' if row.margin > 0 else '200,50,40'},{0.5 * abs(row.margin) / most:.2f}"
        )
        about = _text(f"{row.player} against {row.opponent}, {counted(row.games, 'game')}")
        text = f"<b>{text}</b>" if row.is_clear else text
        return f'<td style="background:rgba({colour})" title="{about}">{text}</td>'

    head = "".join(f"<th><div>{_text(name)}</div></th>" for name in opponents)
    lines = (
        f'<th class="name">{_text(player)}</th>'
        + "".join(cell(met.get((player, o))) for o in opponents)
        for player in players
    )
    return _wrapped("grid", f'<th class="name"></th>{head}', lines)
