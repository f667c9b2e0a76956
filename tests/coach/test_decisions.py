from cardcli import read_record
from tests.support import record_lines, rows
from tests.support.records import FORFEITS, LEAST_EFFORT, UNEVEN, record


def test_a_turn_with_one_legal_move_is_no_decision():
    record(UNEVEN, 1)
    (game,) = read_record("r.jsonl")
    choices = {number: len(view.moves) for number, (view, _) in enumerate(game.turns(), start=1)}
    assert 1 in choices.values()
    reviewed = [row["move"] for row in rows("review", "r.jsonl", "--effort", 1)]
    assert reviewed == [number for number, count in choices.items() if count > 1]


def test_the_moves_of_a_stand_in_are_left_out():
    game = record_lines(FORFEITS)[1]
    seat = next(seat for seat, fault in enumerate(game["faults"]) if fault)
    own = [
        row for row in rows("review", FORFEITS, *LEAST_EFFORT, "--game", 1) if row["seat"] == seat
    ]
    assert own and all(row["move"] <= game["fault_moves"][seat] for row in own)
