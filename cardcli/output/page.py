"""`report --html`: one page that needs no other file."""

import os
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from cardcli.engine.referee import FaultCounts, Outcome
from cardcli.errors import BadInput
from cardcli.output import html, screen
from cardcli.output.game_rows import FaultRow, fault_rows
from cardcli.stats.standings import HeadToHead, Tally
from cardcli.system import writing
from cardcli.wording import counted

_MOST_FAULTS = 50  # listed for each player
_AHEAD = "33,102,172"  # blue
_BEHIND = "200,50,40"  # red


class Page:
    """Collects each player's first faults as games arrive, then writes the page."""

    def __init__(self, path: str) -> None:
        writing.require_folder_of(path, "--html")
        if os.path.isfile(path) and Path(path).suffix.lower() not in (".html", ".htm"):
            raise BadInput(f"--html would overwrite {path}; give it a name such as standings.html")
        self.path = path
        self.faults: defaultdict[str, list[FaultRow]] = defaultdict(list)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        for fault in fault_rows(outcomes):
            if len(self.faults[fault.player]) < _MOST_FAULTS:
                self.faults[fault.player].append(fault)

    def save(self, title: str, tally: Tally, left_out: Sequence[str], plot: bytes | None) -> None:
        """Write the page. `plot` is an SVG picture."""
        standings = tally.standings()
        notes = screen.standings_legend(tally) + tally.few_deals() + tally.warnings()
        if left_out:
            notes.append(f"These could not play: {', '.join(left_out)}.")
        parts = [
            f"<p>{counted(tally.games, 'game')} on {counted(tally.deals, 'deal')}.</p>",
            f"<h2>Standings</h2>\n{html.table(*screen.standings_cells(tally))}",
            *map(html.paragraph, notes),
            "<h2>Head to head</h2>",
            f"<p>How many {'chips' if tally.banking else 'points'} a game the row's player is "
            "ahead of the column's. Bold: the 95% interval leaves out 0.</p>",
            _grid([row.player for row in standings], tally.opponents(), tally.head_to_head()),
            "<h2>Faults</h2>",
        ]
        parts += [self._faults_of(name, tally.faults) for name in sorted(tally.faults)]
        if not tally.faults:
            parts.append("<p>None.</p>")
        if plot:
            source = f"data:image/svg+xml;base64,{b64encode(plot).decode()}"
            about = "The standings and margins as a picture"
            parts.append(
                f'<h2>Plot</h2>\n<div class="scroll"><img alt="{about}" src="{source}"></div>'
            )
        writing.save(self.path, html.page(title, parts))

    def _faults_of(self, name: str, faults: FaultCounts) -> str:
        listed = self.faults[name]
        counts = faults.in_words(name)
        cells = [(row.game, row.seat, row.move, row.fault, row.cause) for row in listed]
        table = html.table(("game", "seat", "move", "fault", "cause"), cells)
        if faults.of(name).total() > len(listed):
            table += (
                f"<p>These are the first {len(listed)}. <code>--show faults</code> has all.</p>"
            )
        return f"<details><summary>{html.text(name)}: {counts}</summary>\n{table}</details>"


def _grid(players: list[str], opponents: list[str], margins: list[HeadToHead]) -> str:
    met = {(row.player, row.opponent): row for row in margins}
    largest = max((abs(row.margin) for row in margins), default=0) or 1
    head = "".join(f"<th><div>{html.text(name)}</div></th>" for name in opponents)
    lines = []
    for player in players:
        cells = [_cell(met.get((player, opponent)), largest) for opponent in opponents]
        lines.append(f'<th class="name">{html.text(player)}</th>' + "".join(cells))
    return html.wrapped("grid", f'<th class="name"></th>{head}', lines)


def _cell(row: HeadToHead | None, largest: float) -> str:
    if row is None:
        return "<td></td>"
    text = screen.short_margin(row.margin, largest)
    if row.is_clear:
        text = f"<b>{text}</b>"
    colour = _AHEAD if row.margin > 0 else _BEHIND
    strength = 0.5 * abs(row.margin) / largest
    about = html.text(f"{row.player} against {row.opponent}, {counted(row.games, 'game')}")
    return f'<td style="background:rgba({colour},{strength:.2f})" title="{about}">{text}</td>'
