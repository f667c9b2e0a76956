"""Writes the review of one game, in a few lines for a person."""

from collections import Counter
from collections.abc import Sequence

from cardcli.cards import spell
from cardcli.coach.decisions import Decision, by_kind, chance_lost, decisions
from cardcli.engine.game import Game
from cardcli.engine.referee import judge
from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.games.koltsina.judging.judgement import Judgement, percent
from cardcli.games.koltsina.judging.reasons import doing
from cardcli.records.format import RecordedGame
from cardcli.wording import counted, listed

_MOST_SHOWN = 3
_PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}


def game_review(
    game: Game,
    recorded: RecordedGame,
    players: Sequence[str],
    effort: int = EFFORT,
) -> str:
    """Return a paragraph for each of `players`."""
    shown = recorded.labels
    found = decisions(game, recorded, recorded.players, effort, shown)
    paragraphs = []
    for name in dict.fromkeys(players):
        if name in recorded.players:
            seat = recorded.players.index(name)
            own = [each for each in found if recorded.players[each.seat] == name]
            lines = [f"{shown[seat]}: {grades(own)}", *_costliest(own), *kinds(own)]
            paragraphs.append("\n".join([*lines, *verdict(game, recorded, seat, found)]))
    return "\n\n".join(paragraphs)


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


def _costliest(own: Sequence[Decision]) -> list[str]:
    graded = [each for each in own if each.judgement.grade]
    lines = []
    for each in sorted(graded, key=lambda each: -each.judgement.chance_lost)[:_MOST_SHOWN]:
        lines += [
            f"Move {each.move}. Table: {spell(each.table) or 'empty'}. Hand: {spell(each.hand)}.",
            f"  {comparison(each.judgement)}",
            f"  {each.judgement.reason}",
        ]
    return lines


def comparison(found: Judgement) -> str:
    """Compare a move that has a grade with the better one, in two sentences."""
    played = doing(found.played)
    article = "an" if found.grade == "inaccuracy" else "a"
    return (
        f"{played[0].upper()}{played[1:]} is {article} {found.grade}: it {found.cost}. "
        f"Better is {doing(found.advice)}."
    )


def kinds(own: Sequence[Decision]) -> list[str]:
    rows = by_kind((each.judgement.kind, each.judgement.chance_lost) for each in own)
    told = ", ".join(f"{kind} {percent(lost)}" for kind, _, lost in rows)
    return [f"Chance lost by kind: {told}."] if rows else []


def verdict(game: Game, recorded: RecordedGame, seat: int, found: Sequence[Decision]) -> list[str]:
    """Say how the game ended, and why.

    `found` has every seat's decisions. What they do not explain was the cards' doing.
    """
    scores = recorded.scores
    sides = game.sides(len(recorded.players))
    results = judge(game, scores, recorded.faults)
    if results[seat] == "forfeit":
        return ["Lost by a forfeit, not by play or by the cards."]
    rival = max(score for score, side in zip(scores, sides, strict=True) if side != sides[seat])
    word = {"win": "Won", "draw": "Drawn", "loss": "Lost"}[results[seat]]
    ending = f"{word} {scores[seat]}-{rival}"
    if any(recorded.faults):
        return [f"{ending}."]
    count = len(set(sides))
    ours = chance_lost(each for each in found if sides[each.seat] == sides[seat])
    theirs = chance_lost(each for each in found if sides[each.seat] != sides[seat])
    gift = theirs / (count - 1)  # What one of four gives away is shared among three.
    even_share = 1 / count
    luck = share_of_win(game, recorded, seat) - even_share + ours - gift
    cards_did = "gave" if luck >= 0 else "cost"
    who = "Your team" if count < len(sides) else "You"
    others = "your opponent" if len(sides) == 2 else "your opponents"
    sums = (
        f"{who} gave away {percent(ours)} of a win, {others} gave you {percent(gift)}, "
        f"and the cards {cards_did} you {percent(abs(luck))}."
    )
    if results[seat] == "loss":
        if ours >= -luck:
            ending += ", more by play than by the cards"
        else:
            ending += ", more by the cards than by play"
    return [sums, f"{ending}."]


def share_of_win(game: Game, recorded: RecordedGame, seat: int) -> float:
    """Return 1 for a win, 0 for a loss, and for a draw an even share among those who drew."""
    sides = game.sides(len(recorded.players))
    results = zip(sides, judge(game, recorded.scores, recorded.faults), strict=True)
    winners = {side for side, result in results if result in ("win", "draw")}
    return 1 / len(winners) if sides[seat] in winners else 0
