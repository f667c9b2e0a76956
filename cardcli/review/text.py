"""The review of one game, in a few lines for a person."""

from collections.abc import Mapping, Sequence
from textwrap import fill

from cardcli.cards import spell
from cardcli.engine.game import Game
from cardcli.engine.referee import judge
from cardcli.games.koltsina.expert.evaluation import total
from cardcli.games.koltsina.expert.review import NOTICEABLE
from cardcli.games.koltsina.expert.search import EFFORT
from cardcli.games.koltsina.moves import Move
from cardcli.records.format import RecordedGame
from cardcli.review.decisions import Decision, decisions
from cardcli.wording import counted

_MOST_SHOWN = 3
_LEAST_BLAMED = 0.5  # points in a game; the noise alone can add up to less


def game_review(
    game: Game,
    recorded: RecordedGame,
    players: Sequence[str],
    width: int = 78,
    labels: Mapping[str, str] = {},
    effort: int = EFFORT,
) -> str:
    """A paragraph for each of `players`. `labels` has their names on the screen."""
    found = decisions(game, recorded, players, effort)
    paragraphs = []
    for name in dict.fromkeys(players):
        if name in recorded.players:
            own = [each for each in found if recorded.players[each.seat] == name]
            lines = _lines(game, recorded, name, labels.get(name, name), own)
            paragraphs.append("\n".join(_fitted(line, width) for line in lines))
    return "\n\n".join(paragraphs)


def _fitted(line: str, width: int) -> str:
    indent = "    " if line.startswith(" ") else ""
    return fill(line, width, subsequent_indent=indent, break_on_hyphens=False)


def _lines(
    game: Game, recorded: RecordedGame, name: str, label: str, own: Sequence[Decision]
) -> list[str]:
    cost = total(each.judgement.loss for each in own)
    mistakes = sum(each.judgement.is_mistake for each in own)
    lines = [
        f"{label}: {counted(mistakes, 'mistake')} in {counted(len(own), 'decision')}, "
        f"and about {cost:.1f} points given away."
    ]
    costly = [each for each in own if each.judgement.loss >= NOTICEABLE]
    for each in sorted(costly, key=lambda each: -each.judgement.loss)[:_MOST_SHOWN]:
        played, best, loss, _, reason = each.judgement
        lines += [
            f"Move {each.move}. Table: {spell(each.table) or 'empty'}. Hand: {spell(each.hand)}.",
            f"  Played {_in_words(played)}. Better by {_shown(loss)} points: {_in_words(best)}.",
            f"  It {reason}.",
        ]
    return [*lines, _verdict(game, recorded, recorded.players.index(name), cost)]


def _in_words(move: Move) -> str:
    return f"{move.card} taking {spell(move.take)}" if move.take else f"{move.card} as a drop"


def _verdict(game: Game, recorded: RecordedGame, seat: int, cost: float) -> str:
    scores = recorded.scores
    sides = game.sides(len(recorded.players))
    result = judge(game, scores, recorded.faults)[seat]
    if result == "forfeit":
        return "Lost by a forfeit, not by play or by the cards."
    rival = max(score for score, side in zip(scores, sides, strict=True) if side != sides[seat])
    score = f"{scores[seat]}-{rival}"
    if result != "loss":
        return f"{'Won' if result == 'win' else 'Drawn'} {score}."
    # A point given away goes to a rival, so half of the gap would have levelled the game.
    short = (rival - scores[seat]) / 2
    if cost >= max(short / 2, _LEAST_BLAMED):
        return f"Lost {score}, more by play than by the cards."
    others = "the cards or the partner's moves" if sides.count(sides[seat]) > 1 else "the cards"
    return f"Lost {score}, more by {others} than by play."


def _shown(loss: float) -> str:
    """Never rounded up to the size of a mistake."""
    return f"{loss:.2f}" if 0.25 <= loss < 0.3 else f"{loss:.1f}"
