"""Writes the review of one game, in a few lines for a person."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import cast

from cardcli.cards import spell
from cardcli.coach.decisions import Decision, by_kind, chance_lost, decisions
from cardcli.engine.game import Game
from cardcli.engine.referee import judge
from cardcli.games.koltsina.display import KoltsinaDisplay, side_names
from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.games.koltsina.judging import phrases, reasons
from cardcli.games.koltsina.judging.judgement import MISTAKE, Judgement, scaled
from cardcli.records.format import RecordedGame
from cardcli.records.replay import Replay
from cardcli.wording import counted, listed

NO_MORE = "There are no more costly moves."
_MOVES_IN_A_PART = 3
_PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}
_WORST_FIRST = ("blunder", "mistake", "inaccuracy")
_IN_WORDS = {
    reasons.MISSED: "missing captures",
    reasons.LEFT_OPEN: "leaving cards to be taken",
    reasons.NO_FOLLOW_UP: "not setting up captures",
    reasons.LAST_CAPTURE: "losing the last capture",
    reasons.ORDER: "the order of play",
}


def game_review(
    game: Game, recorded: RecordedGame, players: Sequence[str], effort: int = EFFORT
) -> str:
    """Return a paragraph for each of `players`, with all their costly moves."""
    return review_parts(game, recorded, players, effort, size=len(recorded.moves))[0]


def review_parts(
    game: Game,
    recorded: RecordedGame,
    players: Sequence[str],
    effort: int = EFFORT,
    size: int = _MOVES_IN_A_PART,
) -> list[str]:
    """Return the answer to `review`, and then the answer to each `more`. After those, say NO_MORE.

    A part has a paragraph for each of `players`, with at most `size` moves, the costliest first.
    """
    found = decisions(game, recorded, recorded.players, effort)
    parts: dict[int, list[str]] = {0: []}
    for name in dict.fromkeys(players):
        if name in recorded.players:
            for number, paragraph in enumerate(_paragraphs(game, recorded, name, found, size)):
                parts.setdefault(number, []).append(paragraph)
    return ["\n\n".join(paragraphs) for paragraphs in parts.values()]


def _paragraphs(
    game: Game, recorded: RecordedGame, name: str, found: Sequence[Decision], size: int
) -> Iterator[str]:
    """Yield one player's paragraph of each part. The first and the last end with the verdict."""
    seat = recorded.players.index(name)
    label = recorded.labels[seat]
    own = [each for each in found if recorded.players[each.seat] == name]
    costly = flagged(own)
    for start in range(0, max(len(costly), 1), size):
        lines = [f"{label}, continued:" if start else f"{label}: {grades(own)}"]
        for decision in costly[start : start + size]:
            lines += _lesson(game, recorded, decision)
        left = len(costly[start + size :])
        if left:
            lines.append(f"Type `more` for {counted(left, 'more costly move')}.")
        if not start or not left:
            lines += verdict(game, recorded, seat, found, label)
        yield "\n".join(lines)


def flagged(own: Sequence[Decision]) -> list[Decision]:
    """Return the decisions that have a grade: the worst grade first, and then the costliest."""
    graded = [each for each in own if each.judgement.grade]
    graded.sort(key=lambda each: (-each.judgement.chance_lost, -each.judgement.points_lost))
    graded.sort(key=lambda each: _WORST_FIRST.index(each.judgement.grade))
    return graded


def _lesson(game: Game, recorded: RecordedGame, decision: Decision) -> list[str]:
    replay = Replay(game, recorded)
    replay.play_to(decision.move - 1)
    display = cast(KoltsinaDisplay, replay.referee.display)
    table = spell(decision.table) or "empty"
    return [
        f"Move {decision.move}. Table: {table}. Hand: {spell(decision.hand)}.",
        f"  Piles: {_piles(display, decision.seat)}.",
        f"  {comparison(decision.judgement)}",
        f"  {decision.judgement.reason}",
    ]


def _piles(display: KoltsinaDisplay, seat: int) -> str:
    """Tell each side's pile, this seat's first. Partners have one pile between them."""
    if not any(display.state.piles):
        return "all empty"
    names = [*display.names[seat:], *display.names[:seat]]
    sides = side_names(names, 2 if display.state.rules.teams else len(names))
    return "; ".join(f"{side} {display.pile(seat + step)}" for step, side in enumerate(sides))


def grades(own: Sequence[Decision]) -> str:
    """Return a text such as `1 blunder and 2 mistakes in 14 decisions.`"""
    counts = Counter(each.judgement.grade for each in own)
    made = []
    for grade, plural in _PLURALS.items():
        if counts[grade] == 1:
            made.append(f"1 {grade}")
        elif counts[grade]:
            made.append(f"{counts[grade]} {plural}")
    return f"{listed(made) or 'no mistake'} in {counted(len(own), 'decision')}."


def comparison(found: Judgement) -> str:
    """Compare a move that has a grade with the better one, in two sentences."""
    played = phrases.doing(found.played)
    article = "an" if found.grade == "inaccuracy" else "a"
    return (
        f"{played[0].upper()}{played[1:]} is {article} {found.grade}: it {found.cost}. "
        f"Better is {phrases.doing(found.advice)}."
    )


def kinds(own: Sequence[Decision]) -> list[str]:
    rows = by_kind((each.judgement.kind, each.judgement.chance_lost) for each in own)
    told = ", ".join(f"{kind} {moves}" for kind, moves, _ in rows)
    return [f"Costly moves by kind: {told}."] if rows else []


def verdict(
    game: Game, recorded: RecordedGame, seat: int, found: Sequence[Decision], who: str = "You"
) -> list[str]:
    """Say in one sentence how the game ended for `who`, and why. `found` has all seats' decisions.

    The cards are blamed only if the whole side played well.
    """
    scores = recorded.scores
    sides = game.sides(len(recorded.players))
    result = judge(game, scores, recorded.faults)[seat]
    if result == "forfeit":
        return [f"{who} lost by a forfeit."]
    rival = max(score for score, side in zip(scores, sides, strict=True) if side != sides[seat])
    word = {"win": "won", "draw": "drew", "loss": "lost"}[result]
    ending = f"{who} {word} {scores[seat]}-{rival}"
    ours = [each for each in found if sides[each.seat] == sides[seat]]
    own = [each for each in ours if recorded.players[each.seat] == recorded.players[seat]]
    totals = by_kind((each.judgement.kind, each.judgement.chance_lost) for each in own)
    if totals:
        return [f"{ending}, and the costliest error was {_IN_WORDS[totals[0].kind]}."]
    if result != "loss" or any(recorded.faults):
        return [f"{ending}."]
    if any(each.judgement.grade for each in ours):
        return [f"{ending} with good play, but a partner's moves were costly."]
    if scaled(chance_lost(ours), len(set(sides))) >= MISTAKE:
        return [f"{ending}, after small slips that added up."]
    return [f"{ending} with good play, so it was down to the cards."]


def share_of_win(game: Game, recorded: RecordedGame, seat: int) -> float:
    """Return 1 for a win, 0 for a loss, and for a draw an even share among those who drew."""
    sides = game.sides(len(recorded.players))
    results = zip(sides, judge(game, recorded.scores, recorded.faults), strict=True)
    winners = {side for side, result in results if result in ("win", "draw")}
    return 1 / len(winners) if sides[seat] in winners else 0
