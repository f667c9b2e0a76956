import re

import pytest

from cardcli import read_record
from tests.support import in_terminal, rows, slow
from tests.support.records import UNEVEN, record

QUICK = "--effort", 2


def words(game, player):
    return "review", "r.jsonl", *QUICK, "--game", game, "--player", player


def text(game, player, *more):
    with in_terminal(*words(game, player), *more, env={"NO_COLOR": "1"}) as screen:
        return screen.read().replace("\r", "").strip()


@pytest.mark.parametrize(
    "keys", [{}, slow({"seats": 4}), slow({"seats": 4, "rules": {"teams": True}})]
)
def test_the_verdict_sets_what_each_side_gave_away_beside_the_cards(keys):
    record(UNEVEN, 4, **keys)
    moves = rows("review", "r.jsonl", *QUICK)
    sides = 4 if keys == {"seats": 4} else 2
    for game in read_record("r.jsonl"):
        side = game.players.index("random") % sides
        lost = [0, 0]
        for row in moves:
            lost[row["seat"] % sides != side] += row["chance_lost"] * (row["game"] == game.number)
        said = " ".join(text(game.number, "random").split())
        ours, gift, word, luck = re.search(
            r"away (\d+)%.* you (\d+)%, and the cards (\w+) you (\d+)%", said
        ).groups()
        ours, gift, luck = int(ours), int(gift), int(luck) * (1 if word == "gave" else -1)
        assert [ours, gift] == pytest.approx([100 * lost[0], 100 * lost[1] / (sides - 1)], abs=1.01)
        scores = game.scores[:sides]
        share = (scores[side] == max(scores)) / scores.count(max(scores))
        assert 100 / sides - ours + gift + luck == pytest.approx(100 * share, abs=3)
        assert share or ours == -luck or ("more by play than" in said) == (ours > -luck)


@pytest.mark.slow
def test_sound_play_loses_by_the_cards():
    record([{"name": "expert", "strategy": "expert"}, {"name": "other", "strategy": "medium"}], 8)
    lost = [
        game
        for game in read_record("r.jsonl")
        if game.scores[game.players.index("expert")] < max(game.scores)
    ]
    assert "more by the cards than by play" in " ".join(
        text(lost[0].number, "expert", "--effort", 20).split()
    )


def test_a_winner_gets_the_score_and_a_forfeit_is_blamed_on_neither():
    def mute(view, rng):
        return view.moves[-1] if len(view.history) < 4 else None

    record([mute, "greedy"], 1)
    (game,) = read_record("r.jsonl")
    assert text(1, "greedy").endswith(f"\nWon {game.scores[1]}-0.")
    assert text(1, "mute").endswith("\nLost by a forfeit, not by play or by the cards.")


def test_the_text_shows_the_three_costliest_moves_worst_first():
    record(UNEVEN, 2)
    losses = {row["move"]: row["chance_lost"] for row in rows(*words(2, "random"))}
    shown = [int(move) for move in re.findall(r"(?m)^Move (\d+)\.", text(2, "random"))]
    assert shown == sorted(losses, key=losses.get, reverse=True)[:3]


def test_the_text_shows_three_moves_and_a_verdict_in_48_columns():
    words = (
        "review",
        record(games=2, players=["random", "medium"], seed=5),
        "--effort",
        3,
        "--game",
        1,
    )
    with in_terminal(*words, "--player", "random", env={"NO_COLOR": "1"}, columns=48) as screen:
        text = screen.read().replace("\r", "")
    assert text.startswith("random: ") and max(map(len, text.splitlines())) <= 48
    assert text.count("Table:") == " ".join(text.split()).count("Better is") == 3
