"""`expert`: a search against guessed hands, and an exact last round for two."""

from random import Random
from typing import Annotated

from cardcli.games.koltsina.expert.search import Search
from cardcli.games.koltsina.expert.solver import Ending, solve
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import View

EFFORT = 20  # guesses for each card in the opponent's hand; a third as many with four seats
MOST_EFFORT = 10_000
WIN = 15  # what beating the other side is worth, in points; four sides play for points alone

Effort = Annotated[int, range(1, MOST_EFFORT + 1)]


def expert(view: View, rng: Random, effort: Effort = EFFORT) -> Move:
    """Infers the hidden hands, looks ahead, and plays for the best chance to win."""
    if len(view.moves) == 1:
        return view.moves[0]
    return _choose(view, rng, effort, _endings(view, rng))


def assess(view: View, rng: Random, effort: Effort = EFFORT) -> list[tuple[Move, float]]:
    """Return the moves considered, each with the final points that this side can expect.

    `expert`'s own move comes first and the rest follow by points. Since it plays to win, its move
    can expect slightly fewer points than the next.
    """
    if not view.moves:
        return []
    endings = _endings(view, rng)
    choice = _choose(view, rng, effort, endings)
    if endings:
        points = {move: float(ending.points) for move, ending in endings.items()}
    else:
        points = Search(view, rng, effort, win=0, foresight=False).values_of(view.moves)
    return sorted(points.items(), key=lambda pair: (pair[0] != choice, -pair[1]))


def _endings(view: View, rng: Random) -> dict[Move, Ending]:
    if len(view.piles) == 2 and not view.stock:
        for _ in view.unseen:
            rng.random()  # A seed keeps its moves, so these draws stay, though nothing uses them.
    return solve(view)


def _choose(view: View, rng: Random, effort: int, endings: dict[Move, Ending]) -> Move:
    moves = list(view.moves)
    if endings:
        # All of these are perfect. The search picks the one that a greedy reply gets most wrong.
        lead = max(endings.values()).lead
        moves = [move for move, ending in endings.items() if ending.lead == lead]
    has_two_sides = len(view.piles) == 2 or view.rules.teams
    win = WIN if has_two_sides else 0
    return Search(view, rng, effort, win, foresight=bool(endings)).best_of(moves)
