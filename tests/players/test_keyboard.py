import subprocess

import pexpect
import pytest

from tests.support import SHORT_LIMIT, in_terminal, match_file, record_lines, rows, started, write
from tests.support.terminal import DECK, EASY, GREEDY, HAND, drops, ends, queen_deck, sitting


def test_people_at_one_keyboard_do_not_see_each_others_hands():
    screen = in_terminal(
        "play", "koltsina", *DECK, "--name", "Ada", "--name", "Ben", env={"NO_COLOR": "1"}
    )
    screen.expect("Pass the keyboard to Ada")
    assert "Q♠" not in screen.before
    screen.sendline()
    screen.expect(HAND)
    screen.sendline("7 3 4")
    screen.expect("Pass the keyboard to Ben")
    _, wiped, left = screen.before.rpartition("\x1b[3J")
    assert (wiped, left.strip()) == ("\x1b[3J", "Ada took 3♣ 4♦ with 7♥.")
    screen.sendline()
    screen.expect(HAND)
    assert "A♠  5♣  9♥  J♦" in screen.before
    assert "Q♠" not in screen.before
    screen.sendline("quit")
    screen.expect(pexpect.EOF)
    assert screen.wait() == 0


def test_a_strategy_cannot_eat_a_persons_moves():
    write(
        "nosy.py",
        "def choose(view, rng):\n    try: input()\n    except EOFError: return view.moves[0]\n",
    )
    moves = "".join(drops(2, 0))
    match_file([{"name": "Me", "strategy": "human"}, "nosy.py"], deck="sorted.deck", games=1)
    assert [row["fault"] for row in rows("match", "match.yaml", stdin=moves)] == [None, None]


def test_t9_a_person_who_runs_out_of_time_gives_way_in_play_and_forfeits_in_a_match():
    screen = in_terminal(
        "play", "koltsina", *GREEDY, "--move-time", SHORT_LIMIT, "--games", 1, "--record", "p.jsonl"
    )
    screen.expect("restarts with greedy-2")
    screen.expect(pexpect.EOF)
    screen = in_terminal(
        "match",
        match_file(["human", "greedy"], games=1, move_time=SHORT_LIMIT),
        "--record",
        "m.jsonl",
    )
    screen.expect(pexpect.EOF)
    played, matched = (record_lines(name)[1] for name in ("p.jsonl", "m.jsonl"))
    assert (played["players"], played["faults"], played["deal"]) == (
        ["greedy-2", "greedy"],
        [None, None],
        2,
    )
    assert matched["faults"] == ["timeout", None]


def test_the_clock_runs_while_a_pipe_is_silent():
    words = ["koltsina", *GREEDY, "--move-time", SHORT_LIMIT]
    with started("play", *words, stdin=subprocess.PIPE) as run:
        assert any("ran out of time" in line for line in run.stderr)


@pytest.mark.parametrize("line", ["exit", "7H"])
def test_only_enter_shows_the_next_persons_hand(line):
    with sitting("play", "koltsina", "--humans", 2) as screen:
        screen.expect("Pass the keyboard")
        screen.sendline(line)
        assert screen.expect([pexpect.EOF, "Pass the keyboard", "Your hand"]) == (line != "exit")


def test_after_a_time_out_the_notice_is_not_buried():
    match_file(["human", "greedy"], games=1, move_time=SHORT_LIMIT)
    for words in ["play", *EASY, "--move-time", SHORT_LIMIT, "--games", 1], ["match", "match.yaml"]:
        assert " took " not in ends(sitting(*words))


def test_play_questions_a_bare_q_too():
    screen = in_terminal("play", "koltsina", "--deck", queen_deck(), env={"NO_COLOR": "1"})
    screen.expect("Your move")
    screen.sendline("q")
    screen.expect("or `quit` to stop")
    screen.sendline("y")
    screen.expect("dropped Q")
    screen.close()
