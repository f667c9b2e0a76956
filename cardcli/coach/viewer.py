"""Puts a reviewed game on a web page, to step through. `viewer.js` draws it."""

import json
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import cast

from cardcli.cards import spell
from cardcli.coach import text
from cardcli.coach.decisions import Decision, decisions
from cardcli.coach.reviewing import Task
from cardcli.engine.game import Game
from cardcli.errors import BadInput
from cardcli.games.koltsina.display import KoltsinaDisplay, side_names
from cardcli.games.koltsina.judging.judgement import Judgement, percent
from cardcli.games.koltsina.moves import Move, parse_move
from cardcli.output import html
from cardcli.records.format import RecordedGame
from cardcli.records.replay import Replay
from cardcli.system import writing
from cardcli.wording import printable

_START = '<div class="viewer" data-game="'
_CARD = re.compile(r"\b(10|[2-9AJQK])([SHDC])\b")
_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_JOINER = "\N{WORD JOINER}"  # It has no width.


def unlike_cards(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names to use in a viewer's sentences, so that one such as JD gets no suit sign."""
    return tuple(_CARD.sub(rf"\1{_JOINER}\2", printable(name)) for name in names)


def _shown(words: str) -> str:
    """Give the cards their suit signs, and the names their own spelling."""
    return _CARD.sub(lambda card: card[1] + _SIGNS[card[2]], words).replace(_JOINER, "")


def assets() -> str:
    """Return the style and the script, which a page needs once, after all its viewers."""
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return f"<style>{style}</style>\n<script>{script}</script>"


def viewer(
    game: Game,
    recorded: RecordedGame,
    name: str,
    own: Sequence[Decision],
    labels: Sequence[str],
    remark: str,
) -> str:
    """Return the game as the player `name` saw it, with a `remark` above the mistakes.

    Only the `labels` are shown. They are by seat, and come from `unlike_cards`.
    """
    replay = Replay(game, recorded._replace(players=tuple(labels), robot_labels={}))
    display = cast(KoltsinaDisplay, replay.referee.display)
    seats = [seat for seat, player in enumerate(recorded.players) if player == name]
    judged = {each.move: each.judgement for each in own}
    steps = []
    for number, seat in enumerate(replay.turns(), 1):
        move = parse_move(str(recorded.moves[number - 1][1]))
        step = _position(display, seats, move) | _move(number, labels[seat], move) | {"seat": seat}
        if number in judged:
            step |= _judged(judged[number])
        elif seat in replay.referee.stand_ins:
            step["lesson"] = [_shown(f"{labels[seat]} has forfeited, so a stand-in plays.")]
        steps.append(step)

    display.width = 1000  # The browser wraps the lines.
    share = text.share_of_win(game, recorded, seats[0])
    result = _shown(display.result()).split("\n")
    ending = {"heading": "The game is over", "before": share, "after": share, "lesson": result}
    steps.append(_position(display, seats) | ending)

    teams = []
    if display.state.rules.teams:
        teams = list(map(_shown, side_names(labels, 2)))
    costly = text.flagged(own)
    data = {
        "names": list(map(_shown, labels)),
        "teams": teams,
        "seat": seats[0],
        "summary": _shown(f"{labels[seats[0]]}: {text.grades(own)}"),
        "remark": _shown(remark),
        "start": costly[0].move - 1 if costly else 0,
        "steps": steps,
    }
    packed = json.dumps(data, separators=(",", ":"), ensure_ascii=False)
    note = "<noscript>Turn JavaScript on to step through the game.</noscript>"
    return f'{_START}{escape(packed)}">{note}</div>'


def _position(
    display: KoltsinaDisplay, seats: Sequence[int], move: Move | None = None
) -> dict[str, object]:
    """Return what these seats see as the move is made. A card that they cannot see is a `?`."""
    state = display.state
    hands = []
    for seat, hand in enumerate(state.hands):
        if seat in seats:
            hands.append(spell(hand))
        elif move and move.card in hand:
            hands.append(f"{move.card}{' ?' * (len(hand) - 1)}")
        else:
            hands.append(" ".join("?" * len(hand)))
    return {
        "table": _shown(spell(state.table)),
        "hands": list(map(_shown, hands)),
        "piles": [_shown(display.pile(each)) for each in range(len(hands))],
        "stock": f"{len(state.stock)} in the stock",
    }


def _move(number: int, name: str, move: Move) -> dict[str, object]:
    """Tell the move as it happens, since the table is drawn with its cards still in place."""
    ending = "" if name == "You" else "s"
    did = f"drop{ending} {move.card}"
    if move.take:
        did = f"take{ending} {spell(move.take)} with {move.card}"
    return {
        "played": _shown(str(move)),
        "heading": _shown(f"Move {number}: {name} {did}"),
        "did": _shown(f"{name} {did}"),
        "lesson": [],
    }


def _judged(found: Judgement) -> dict[str, object]:
    step: dict[str, object] = {"before": found.chance, "after": found.chance_after}
    if not found.grade:
        return step | {"lesson": [f"No mistake. Chance to win: {percent(found.chance_after)}."]}
    lesson = [_shown(text.comparison(found)), _shown(found.reason)]
    return step | {"grade": found.grade, "advice": _shown(str(found.advice)), "lesson": lesson}


def save_page(path: str, task: Task) -> None:
    """Write the page of a game, with a viewer for each of the task's players."""
    old = html.old_text(path)
    if old and not html.is_page_with(_START, old):
        raise BadInput(
            f"--html would overwrite {path}, which is not the page of a review; give another name"
        )
    game = task.game
    recorded = task.recorded
    labels = unlike_cards(recorded.labels)
    found = decisions(game, recorded, recorded.players, task.effort, labels)
    parts = []
    for name in task.players:
        seat = recorded.players.index(name)
        own = [each for each in found if recorded.players[each.seat] == name]
        if len(task.players) > 1:
            parts.append(f"<h2>As {html.text(recorded.labels[seat])} saw it</h2>")
        verdict = " ".join(text.verdict(game, recorded, seat, found, labels[seat]))
        parts.append(viewer(game, recorded, name, own, labels, verdict))
    writing.save(path, html.page(_title(game, recorded), [*parts, assets()]))


def _title(game: Game, recorded: RecordedGame) -> str:
    """Return a text such as `Koltsina: Ada and North 3, West and East 2`."""
    count = len(set(game.sides(len(recorded.players))))
    sides = side_names(recorded.labels, count)
    scores = [f"{names} {recorded.scores[side]}" for side, names in enumerate(sides)]
    return f"Koltsina: {', '.join(scores)}"
