import re
from types import SimpleNamespace

import pytest

from cardcli import read_record
from cardcli.coach.decisions import Decision
from cardcli.coach.text import flagged, game_review, review_parts, verdict
from cardcli.games.koltsina.judging.judgement import Judgement
from cardcli.games.koltsina.judging.reasons import KINDS, MISSED, ORDER
from cardcli.records.file import Reader
from tests.support import in_terminal, rows
from tests.support.records import UNEVEN, record

QUICK = "--effort", 2
TEAMS = {"seats": 4, "rules": {"teams": True}}


def words(game, player):
    return "review", "r.jsonl", *QUICK, "--game", game, "--player", player


def text(game, player, *more):
    with in_terminal(*words(game, player), *more, env={"NO_COLOR": "1"}) as screen:
        return screen.read().replace("\r", "").strip()


def reviewed(players, **keys):
    reader = Reader(str(record(players, 1, **keys)))
    return reader.header.game, reader.game(1)


def decision(seat, lost, kind=None, sides=2):
    return Decision(1, seat, (), (), Judgement(None, None, 0, "", None, 0.5, lost, kind, sides))


@pytest.mark.parametrize(
    ("keys", "found", "ending"),
    [
        ({}, [decision(0, 0.02), decision(1, 0.4, MISSED)], "so it was down to the cards."),
        ({}, [decision(0, 0.03, MISSED), decision(1, 0.5, ORDER)], "was missing captures."),
        ({}, [decision(0, 0.03, MISSED), decision(0, 0.2, ORDER)], "was the order of play."),
        ({}, [decision(0, 0.02)] * 4, "small slips that added up."),
        ({"seats": 4}, [decision(0, 0.01, sides=4)] * 4, "small slips that added up."),
        ({"seats": 4}, [decision(2, 0.2, MISSED, 4)], "so it was down to the cards."),
        (TEAMS, [decision(2, 0.2, MISSED)], "but a partner's moves were costly."),
    ],
)
def test_only_a_side_that_played_soundly_lost_by_the_cards(keys, found, ending):
    game, recorded = reviewed(["greedy", "random"], **keys)
    seats = len(recorded.players)
    recorded = recorded._replace(players=tuple("abcd"[:seats]), scores=(1, 4, 1, 4)[:seats])
    (said,) = verdict(game, recorded, 0, found)
    assert said.startswith("You lost 1-4") and said.endswith(ending)


def test_every_kind_of_mistake_can_end_a_review():
    game, recorded = reviewed(UNEVEN)
    endings = {verdict(game, recorded, 0, [decision(0, 0.1, kind)])[0] for kind in KINDS}
    assert len(endings) == len(KINDS)


def test_refusing_every_capture_among_four_is_flagged_and_not_put_down_to_the_cards():
    def refuser(view, rng):
        return view.moves[0]

    record([refuser, "medium", "medium", "medium"], 1, seats=4, seed="n3")
    said = " ".join(text(1, "refuser", "--effort", 20).split())
    assert "is a mistake" in said and "and the costliest error was" in said


def test_a_winner_gets_the_score_and_a_forfeit_is_blamed_on_neither():
    def mute(view, rng):
        return view.moves[-1] if len(view.history) < 4 else None

    record([mute, "greedy"], 1)
    (game,) = read_record("r.jsonl")
    assert text(1, "greedy").splitlines()[-1].startswith(f"greedy won {game.scores[1]}-0")
    assert text(1, "mute").endswith("\nmute lost by a forfeit.")


def moves_in(said):
    return [int(move) for move in re.findall(r"(?m)^Move (\d+)\.", said)]


def test_the_command_shows_every_flagged_move_worst_first():
    record(UNEVEN, 2)
    losses = {row["move"]: row["chance_lost"] for row in rows(*words(2, "random")) if row["kind"]}
    said = text(2, "random")
    assert len(losses) > 3 and sorted(moves_in(said)) == list(losses) and "`more`" not in said
    assert [losses[move] for move in moves_in(said)] == sorted(losses.values(), reverse=True)


def test_the_parts_have_each_flagged_move_once_and_say_how_many_are_left():
    game, recorded = reviewed(["random", "greedy"], seed=1)
    whole = game_review(game, recorded, ["random"], 2)
    *first, last = parts = review_parts(game, recorded, ["random"], 2)
    assert first and moves_in("\n".join(parts)) == moves_in(whole) and "`more`" not in last
    for number, part in enumerate(first, start=1):
        assert f"`more` for {len(moves_in(whole)) - 3 * number} more" in part
    assert first[0].splitlines()[-1] == last.splitlines()[-1] == whole.splitlines()[-1]


@pytest.mark.parametrize("keys", [{"seats": 4}, TEAMS])
def test_a_move_is_shown_with_each_sides_pile_before_it(keys):
    said = game_review(*reviewed(["greedy", "random"], seed=1, **keys), ["random"], 2)
    (game,) = read_record("r.jsonl")
    views = [view for view, _ in game.turns()]
    shown = re.findall(r"Move (\d+)\..*\n  Piles: (.*?)\.", said)
    assert shown
    for move, piles in shown:
        view = views[int(move) - 1]
        sides = 2 if keys == TEAMS else 4
        if not any(view.piles):
            assert piles == "all empty"
            continue
        assert piles.startswith("random")
        for step, told in zip(range(sides), piles.split(";"), strict=True):
            pile = [
                str(card)
                for each in view.piles[(view.seat + step) % sides :: sides]
                for card in each
            ]
            spades = sum(card.endswith("S") for card in pile)
            assert re.search(rf" {len(pile)} cards?, {spades} spade", told)
            assert [card in told for card in ("2S", "10D")] == ["2S" in pile, "10D" in pile]


def test_piles_that_are_all_empty_are_not_listed():
    said = game_review(*reviewed(["random", "greedy"], seed=1), ["random"], 2)
    assert re.search(r"Move 1\..*\n  Piles: all empty\.", said)


def test_the_text_fits_48_columns():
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
    assert text.count("Table:") == " ".join(text.split()).count("Better is") > 0


def test_a_mistake_in_points_comes_before_an_inaccuracy():
    inaccuracy = Judgement(None, None, 0, "", None, 0.5, 0.04, None)
    mistake = Judgement(None, None, 0, "", None, 0.01, 0.001, None, points_lost=0.5)
    decisions = [SimpleNamespace(judgement=each) for each in (inaccuracy, mistake)]
    assert [each.judgement.grade for each in flagged(decisions)] == ["mistake", "inaccuracy"]
