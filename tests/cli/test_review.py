import pexpect
import pytest

from tests.support import SAMPLES, cardcli, in_terminal, record_lines, rows
from tests.support.records import FORFEITS, LEAST_EFFORT, record, save


def test_a_terminal_gets_the_text_for_one_game_and_the_players_for_many():
    path = record(games=2)
    for more, expected in (["--game", 1], r"in \d+ decisions"), ([], r"2/2.*decisions +loss"):
        with in_terminal("review", path, *LEAST_EFFORT, *more) as screen:
            assert screen.expect([expected, pexpect.EOF]) == 0


def test_without_a_record_it_reviews_your_moves_in_your_last_game():
    assert "cardcli play koltsina" in cardcli("review", code=2).stderr
    header, game, *_ = record_lines(record(games=2))
    header["players"][0]["fingerprint"] = "human"
    save("home/games/1.jsonl", [header, game])
    assert {row["player"] for row in rows("review", *LEAST_EFFORT)} == {
        header["players"][0]["name"]
    }


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ([SAMPLES / "schtoss-v1.jsonl"], "cardcli odds schtoss"),
        ([FORFEITS, "--player", "gredy"], "did you mean `greedy`?"),
        ([FORFEITS, "--game", 999], "has no game 999"),
    ],
)
def test_bad_input_gets_the_fix(words, advice):
    done = cardcli("review", *words, code=2)
    assert advice in done.stderr and not done.stdout
