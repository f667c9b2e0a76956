"""The last round of two. test_robot.py holds its leads to brute force."""

from random import Random

from cardcli.games.koltsina import new_game
from cardcli.games.koltsina.expert.solver import solve
from cardcli.games.koltsina.robots import greedy


def brute_force(game, move, seat):
    game = game.copy()
    game.apply(move)
    if game.turn is None:
        return game.scores()[seat] - game.scores()[1 - seat], game.scores()[seat]
    best = max if game.turn == seat else min
    return best(brute_force(game, reply, seat) for reply in game.moves())


def test_points_break_a_tie_between_equal_leads():
    """If nobody has most cards, the same lead comes with fewer points. That is rare."""
    game, rng = new_game(468, 2), Random(468)
    for _ in range(42):
        game.apply(greedy(game.view(game.turn), rng))
    endings = solve(game.view(game.turn))
    assert {(3, 3), (3, 4)} <= set(endings.values())
    assert endings == {move: brute_force(game, move, game.turn) for move in endings}
