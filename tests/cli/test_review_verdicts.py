"""What a review says of a game: its decisions, its costliest moves, and why it was lost."""

import re

import pytest

from cardcli import read_record, run_match
from tests.support import in_terminal, rows

QUICK = "--effort", 2
UNEVEN, EVEN = ["random", "greedy"], ["greedy", "greedy"]


def record(players, games, **keys):
    match = {"game": "koltsina", "players": players, "seed": 1, "games": games}
    list(run_match(match | keys, jobs=1, record="games.jsonl"))


def words(game, player):
    return "review", "games.jsonl", *QUICK, "--game", game, "--player", player


def text(game, player):
    with in_terminal(*words(game, player), env={"NO_COLOR": "1"}) as screen:
        return screen.read().replace("\r", "").strip()


@pytest.mark.parametrize(
    ("players", "game", "given_away", "verdict"),
    [
        (UNEVEN, 7, "2.3", "Lost 0-5, more by play than by the cards."),
        (UNEVEN, 12, "1.0", "Lost 0-5, more by the cards than by play."),
        (EVEN, 3, "0.3", "Lost 2-3, more by the cards than by play."),
    ],
    ids=["over a quarter of the gap", "under a quarter of the gap", "under half a point"],
)
def test_a_loss_is_blamed_on_play_only_if_enough_was_given_away(players, game, given_away, verdict):
    record(players, game)
    first, *_, last = text(game, players[0]).splitlines()
    assert first.endswith(f"about {given_away} points given away.")
    assert last == verdict


def test_a_winner_gets_the_score_and_a_forfeit_is_blamed_on_neither():
    def mute(view, rng):
        return view.moves[-1] if len(view.history) < 4 else None

    record([mute, "greedy"], 1)
    (game,) = read_record("games.jsonl")
    assert text(1, "greedy").endswith(f"\nWon {game.scores[1]}-0.")
    assert text(1, "mute").endswith("\nLost by a forfeit, not by play or by the cards.")


def test_the_text_shows_the_three_costliest_moves_worst_first():
    record(UNEVEN, 2)
    losses = {row["move"]: row["loss"] for row in rows(*words(2, "random"))}
    shown = [int(move) for move in re.findall(r"(?m)^Move (\d+)\.", text(2, "random"))]
    assert shown == sorted(losses, key=losses.get, reverse=True)[:3]


def test_a_loss_is_measured_again_before_it_counts():
    """The first measure puts these at 0.5, 1.22 and 0.71; --effort 60 at 0.26, 0.44 and 0.2."""
    record(UNEVEN, 2)
    losses = {row["move"]: row["loss"] for row in rows(*words(2, "random"))}
    assert [losses[move] for move in (2, 4, 12)] == [0.16, 0.33, 0.18]


def test_a_turn_with_one_legal_move_is_no_decision():
    record(UNEVEN, 1)
    (game,) = read_record("games.jsonl")
    choices = {number: len(view.moves) for number, (view, _) in enumerate(game.turns(), start=1)}
    assert 1 in choices.values()
    reviewed = [row["move"] for row in rows("review", "games.jsonl", "--effort", 1)]
    assert reviewed == [number for number, count in choices.items() if count > 1]
