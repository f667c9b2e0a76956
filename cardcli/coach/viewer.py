"""Puts a reviewed game on a web page, to step through. `viewer.js` draws it."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import cast

from cardcli.cards import spell
from cardcli.coach import text
from cardcli.coach.decisions import Decision, decisions
from cardcli.engine.game import Game
from cardcli.games.koltsina.display import KoltsinaDisplay
from cardcli.games.koltsina.moves import parse_move
from cardcli.output import html
from cardcli.records.format import RecordedGame
from cardcli.records.replay import Replay
from cardcli.wording import printable


def assets() -> str:
    """Return the style and the script, which a page needs once, after all its viewers."""
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return f"<style>{style}</style>\n<script>{script}</script>"


def viewer(
    game: Game, recorded: RecordedGame, name: str, own: Sequence[Decision], labels: Sequence[str]
) -> str:
    """Return the game as the player `name` saw it. Only the `labels`, by seat, are shown."""
    replay = Replay(game, recorded._replace(players=tuple(map(printable, labels))))
    display = cast(KoltsinaDisplay, replay.referee.display)
    state = display.state
    seats = [seat for seat, player in enumerate(recorded.players) if player == name]
    judged = {each.move - 1: each.judgement for each in own}
    steps = []

    def position(turn: int) -> dict[str, object]:
        """Show the hand that the player uses next, since a team's bot has two."""
        seat = next((each for each in seats if each >= turn), seats[0])
        piles = [display.label(each)[1] for each in range(len(labels))]
        return {"table": spell(state.table), "hand": spell(state.hands[seat]), "piles": piles}

    for made, seat in enumerate(replay.turns()):
        _, played = recorded.moves[made]
        step = position(seat) | {"seat": seat, "played": str(parse_move(str(played)))}
        found = judged.get(made)
        if found:
            step |= {"before": found.chance, "after": found.chance_after}
            if found.grade:
                step |= {"grade": found.grade, "advice": str(found.advice)}
                step["lesson"] = [text.comparison(found), printable(found.reason)]
        steps.append(step)
    share = text.share_of_win(game, recorded, seats[0])
    display.width = 1000  # The browser wraps the lines.
    lesson = display.result().split("\n")
    steps.append(position(0) | {"before": share, "after": share, "lesson": lesson})
    data = json.dumps({"names": replay.recorded.players, "steps": steps}, separators=(",", ":"))
    note = "<noscript>Turn JavaScript on to step through the game.</noscript>"
    return f'<div class="viewer" data-game="{escape(data)}">{note}</div>'


def review_page(game: Game, recorded: RecordedGame, players: Sequence[str], effort: int) -> bytes:
    found = decisions(game, recorded, recorded.players, effort)
    parts = []
    for name in players:
        own = [each for each in found if recorded.players[each.seat] == name]
        ending = text.verdict(game, recorded, recorded.players.index(name), found)
        parts += [
            f"<h2>{html.text(recorded.robot_labels.get(name, name))}: {text.grades(own)}</h2>",
            html.paragraph(" ".join([*ending, *text.kinds(own)])),
            viewer(game, recorded, name, own, recorded.labels),
        ]
    return html.page(f"Koltsina: {', '.join(recorded.labels)}", [*parts, assets()])
