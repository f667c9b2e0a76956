from tests.support import SAMPLES, cardcli, rows, write
from tests.support.bots import STRATEGIES

WHERE = "--hand", "10H 2C", "--table", "10D 5C", "--seed", 1


def test_ask_for_any_seat_and_from_a_record():
    write(
        "spy.py",
        "def choose(view, rng):\n    print(view.seat, view.hand_sizes, len(view.history), view.piles[view.seat])\n    return view.moves[0]\n",
    )
    words = ["ask", "koltsina", "spy.py", "--seed", 1]
    assert (
        "1 (1, 2) 0 (KS, KH)"
        in cardcli(*words, "--hand", "7H 2S", "--seat", 1, "--pile", "KS KH").stderr
    )
    words += ["--record", SAMPLES / "koltsina-v1.jsonl", "--game", 2]
    assert "2 (3, 3, 4, 4) 2 ()" in cardcli(*words, "--move", 3).stderr
    assert "from 1 to 48" in cardcli(*words, "--move", 49, code=2).stderr


def test_a_bot_gives_its_move():
    assert cardcli("ask", "koltsina", STRATEGIES / "most_cards.py", *WHERE).stdout == "10H 10D\n"


def test_the_expert_gives_its_best_moves_and_why():
    best, *others = rows("ask", "koltsina", *WHERE)
    assert (best["move"], best["reason"]) == ("10H 10D", "takes 10D, worth a point")
    assert all(0 <= row["points"] <= 5 for row in [best, *others])


def test_a_card_in_two_places_is_refused():
    said = cardcli("ask", "koltsina", "--hand", "7H", "--table", "7H", code=2).stderr
    assert "named twice" in said


def test_schtoss_is_pointed_to_odds():
    assert "odds" in cardcli("ask", "schtoss", code=2).stderr
