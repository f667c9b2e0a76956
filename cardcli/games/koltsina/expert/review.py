"""What a move cost, judged by what its player could see."""

from random import Random
from typing import NamedTuple

from cardcli.games.koltsina.expert.reasons import contrast
from cardcli.games.koltsina.expert.search import EFFORT, Candidate, Ending, Search, kind, solve
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.robots import WORTH
from cardcli.games.koltsina.state import View

MISTAKE = 0.3  # points
NOTICEABLE = 0.1  # a smaller loss is within the noise of the search, so it is not confirmed


class Judgement(NamedTuple):
    """A move, the best one found, and the expected points between them."""

    played: Move
    best: Move
    loss: float
    is_mistake: bool
    reason: str


def judge_move(view: View, move: Move, effort: int = EFFORT) -> Judgement:
    """The seed is fixed, so the same view and move are always judged alike."""
    rng = Random(0)
    worth = WORTH[view.rules.suit]
    if len({kind(each, worth) for each in view.moves}) == 1:
        return _sound(move)
    if endings := solve(view, rng):
        return _exactly(view, move, endings)
    # Most moves are sound, so the first two steps are quick and the effort goes into confirming.
    best = Search(view, rng, max(2 * effort // 3, 1)).best_of(view.moves)
    if kind(best, worth) == kind(move, worth):
        return _sound(move)
    # The best of several noisy values is too high, so each measure takes fresh guesses.
    loss = _gap(view, rng, max(effort // 2, 1), best, move)
    if loss >= NOTICEABLE:
        loss = _gap(view, rng, 2 * effort, best, move)
    if loss <= 0:
        return _sound(move)
    return Judgement(move, best, loss, loss >= MISTAKE, contrast(view, best, move))


def _sound(move: Move) -> Judgement:
    return Judgement(move, move, 0.0, False, "no better move was found")


def _gap(view: View, rng: Random, effort: int, best: Move, played: Move) -> float:
    """Both moves meet the same guesses."""
    search = Search(view, rng, effort)
    pair = [Candidate(best), Candidate(played)]
    search.test(pair, search.samples)
    return round(pair[0].value() - pair[1].value(), 2)


def _exactly(view: View, move: Move, endings: dict[Move, Ending]) -> Judgement:
    worth = WORTH[view.rules.suit]
    best = max(endings, key=endings.__getitem__)
    reached = next(end for each, end in endings.items() if kind(each, worth) == kind(move, worth))
    if reached == endings[best]:
        return _sound(move)
    loss = float(max(endings[best][1] - reached[1], 0))
    scores = [f"{points}-{points - lead}" for lead, points in (endings[best], reached)]
    reason = f"{contrast(view, best, move)}; best play then ends {scores[0]}, not {scores[1]}"
    return Judgement(move, best, loss, loss >= MISTAKE, reason)
