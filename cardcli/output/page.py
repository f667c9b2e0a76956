"""`report --html`: one page that needs no other file."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from cardcli.engine.referee import FaultCounts, Outcome
from cardcli.errors import BadInput
from cardcli.output import html, screen
from cardcli.output.game_rows import FaultRow, fault_rows
from cardcli.stats.risk import Risks
from cardcli.stats.standings import HeadToHead, Tally
from cardcli.system import writing
from cardcli.wording import counted

_MOST_FAULTS = 50  # listed for each player
_MOST_UPRIGHT = 12  # columns of margins; more are printed sideways
_HEADING = "<h2>Standings</h2>"
_AHEAD = "33,102,172"  # blue
_BEHIND = "200,50,40"  # red


class Page:
    """Collects each player's first faults as games arrive, then writes the page."""

    def __init__(self, path: str) -> None:
        writing.require_folder_of(path, "--html")
        if not _may_replace(path):
            raise BadInput(
                f"--html would overwrite {path}, which is not a page of standings; "
                "give a new name, such as standings.html"
            )
        self.path = path
        self.faults: defaultdict[str, list[FaultRow]] = defaultdict(list)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        for fault in fault_rows(outcomes):
            if len(self.faults[fault.player]) < _MOST_FAULTS:
                self.faults[fault.player].append(fault)

    def save(
        self,
        title: str,
        tally: Tally,
        risks: Risks | None,
        left_out: Sequence[str],
        plot: bytes | None,
    ) -> None:
        """Write the page. `plot` is an SVG picture."""
        notes = screen.standings_legend(tally) + tally.warnings()
        if left_out:
            notes.append(f"These could not play: {', '.join(left_out)}.")
        parts = [
            f"<p>{counted(tally.games, 'game')} on {counted(tally.deals, 'deal')}.</p>",
            f"{_HEADING}\n{html.table(*screen.standings_cells(tally))}",
            *map(html.paragraph, notes),
            *_risk(risks),
            _head_to_head(tally),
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


def _may_replace(path: str) -> bool:
    """A script may rework the page between runs, so a web page's name is usually enough."""
    old = html.old_text(path)
    if not old or html.is_page_with(_HEADING, old):
        return True
    is_record = old.startswith('{"')
    is_other_page = old.startswith(html.OPENING) and _HEADING not in old
    return Path(path).suffix.lower() in (".html", ".htm") and not (is_record or is_other_page)


def _risk(risks: Risks | None) -> list[str]:
    if risks is None:
        return []
    tables = [html.table(*cells) for cells in screen.risk_cells(risks.rows())]
    notes = [" ".join(screen.RISK_LEGEND), *risks.warnings()]
    return ["<h2>Risk</h2>", *tables, *map(html.paragraph, notes)]


def _head_to_head(tally: Tally) -> str:
    players = [row.player for row in tally.standings()]
    opponents = tally.opponents()
    unit = "chips" if tally.banking else "points"
    kind = "margins wide" if len(opponents) > _MOST_UPRIGHT else "margins"
    margins = tally.head_to_head()
    about = f"How many {unit} a game the row's player is ahead of the column's."
    if any(row.is_clear for row in margins):
        about += " In heavy type: too large to be luck, with 95% confidence."
    return (
        f'<section class="{kind}" style="--columns:{len(opponents)}"><h2>Head to head</h2>\n'
        f"<p>{about}</p>\n{_grid(players, opponents, margins)}</section>"
    )


def _grid(players: list[str], opponents: list[str], margins: list[HeadToHead]) -> str:
    met = {(row.player, row.opponent): row for row in margins}
    largest = max((abs(row.margin) for row in margins), default=0) or 1
    head = "".join(f"<th><div>{html.text(name)}</div></th>" for name in opponents)
    lines = []
    for player in players:
        cells = [_cell(met.get((player, opponent)), largest) for opponent in opponents]
        lines.append(html.cell("th", "name", player) + "".join(cells))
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
