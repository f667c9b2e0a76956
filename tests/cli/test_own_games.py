"""A person's games at a terminal: which of them count, and what `--continue` remembers."""

import re
import resource
from pathlib import Path

import pexpect
import pytest

from tests.support import NO_BYTECODE, ROOT, cardcli, in_terminal, record_lines, write

HAND = r"Your move \[(\w+)[^\]]*\]: "
EASY = "--level", "easy", "--seed", 1  # `finish` wins this game
# The first hand is 2S 7H 10D QS, and to drop 10D from it is a mistake.
TUTORED = *EASY, "--tutor", "--deck", ROOT / "seeds/koltsina.deck"
NOT_COUNTED = "You against easy: 0–0 (this game had help, so it does not count)"


@pytest.fixture
def play():
    """Starts `cardcli play`, and waits until it asks for a move."""
    screens = []

    def start(*words, env=()):
        screens.append(screen := in_terminal("play", *words, env={"NO_COLOR": "1"} | dict(env)))
        screen.delaybeforesend = None
        screen.expect(HAND)
        return screen

    yield start
    for screen in screens:
        screen.close(force=True)


def say(screen, line, until=HAND):
    screen.sendline(line)
    return screen.expect(until)


def plain_move(screen):
    """The first capture on offer, or else the first card."""
    return "#1" if "  #1 " in screen.before else screen.match[1]


def finish(screen):
    """Plays to the end, and returns the line with the score so far. The tutor is overruled."""
    questions, asked = [HAND, r"anyway\? \[y/N\] ", r"You against [^\r]*(?=\r)"], 0
    while asked != 2:
        asked = say(screen, "y" if asked == 1 else plain_move(screen), questions)
    return screen.after


def leave(screen):
    say(screen, "quit", pexpect.EOF)


def marks():
    """Of each finished game, whether its record says that it had help."""
    paths = sorted(Path("home/games").glob("*.jsonl"))
    return [record_lines(path)[0].get("helped", False) for path in paths]


def test_each_table_has_a_score_of_its_own(play):
    greedy = "koltsina", "--robot", "greedy", "--seed"
    assert finish(play("koltsina", *EASY)) == "You against easy: 1–0"
    assert re.fullmatch("You against greedy: (1–0|0–1)", finish(play(*greedy, 2)))
    assert re.fullmatch(
        "You against 3 x greedy: (1–0|0–1)", finish(play(*greedy, 3, "--players", 4))
    )
    assert re.fullmatch("You against easy: (2–0|1–1)", finish(play("koltsina", *EASY[:3], 4)))
    assert marks() == [False] * 4


def test_a_game_with_a_hint_does_not_count(play):
    say(screen := play("koltsina", *EASY), "hint")
    assert finish(screen) == NOT_COUNTED
    assert marks() == [True]


def test_a_hint_is_remembered_when_the_game_is_continued(play):
    say(screen := play("koltsina", *EASY), "hint")
    leave(screen)
    assert finish(play("--continue")) == NOT_COUNTED
    assert marks() == [True]


def test_a_warning_from_the_tutor_counts_as_help(play):
    screen = play("koltsina", *TUTORED)
    say(screen, "drop 10D", "Play 10D anyway")
    say(screen, "y")
    assert finish(screen) == NOT_COUNTED


def test_the_tutor_is_still_there_when_the_game_is_continued(play):
    leave(play("koltsina", *TUTORED))
    said = cardcli("play", "--continue", stdin="drop 10D\nquit\n").stderr
    assert "Tutor: 10D " in said


def test_continue_takes_the_game_that_was_left_last(play):
    hands = []
    for seed in 1, 2:
        screen = play("koltsina", "--level", "easy", "--seed", seed)
        hands.append(screen.after)
        leave(screen)
    assert play("--continue").after == hands[1] != hands[0]


def test_play_goes_round_from_west_to_east(play):
    screen = play("koltsina", *EASY, "--players", 4)
    assert re.search(r"(?m)^West \(4 in hand\) +East \(4 in hand\)", screen.before)
    say(screen, plain_move(screen))
    movers = re.findall(r"(?m)^(\w+) (?:took|dropped) ", screen.before)
    assert movers == ["You", "West", "North", "East"]


def hand_after(screen, moves):
    for _ in range(moves):
        say(screen, plain_move(screen))
    return screen.after


def test_a_turn_that_found_the_disk_full_is_saved_with_the_next(play):
    hand_after(screen := play("koltsina", *EASY, env=NO_BYTECODE), 4)
    (saved,) = Path("home/unfinished").iterdir()
    free = resource.RLIM_INFINITY
    resource.prlimit(screen.pid, resource.RLIMIT_FSIZE, (saved.stat().st_size + 20, free))
    hand_after(screen, 1)
    assert "games cannot be kept" in screen.before
    resource.prlimit(screen.pid, resource.RLIMIT_FSIZE, (free, free))
    hand = hand_after(screen, 4)
    leave(screen)
    again = play("--continue")
    assert (again.after, "damaged" in again.before) == (hand, False)


def test_a_damaged_saved_game_goes_on_from_what_is_left(play):
    early = hand_after(screen := play("koltsina", *EASY), 2)
    hand_after(screen, 3)
    leave(screen)
    (saved,) = Path("home/unfinished").iterdir()
    lines = saved.read_text().strip().split("\n")
    saved.write_text("\r\n".join([*lines[:4], "\0" * 9, *lines[5:]]))
    again = play("--continue")
    assert "is damaged, so it goes on after 4 moves" in again.before
    assert again.after == early
    assert finish(again).endswith("(this game had help, so it does not count)")


def test_a_saved_game_that_an_editor_made_utf_16_can_go_on_twice(play):
    hand_after(screen := play("koltsina", *EASY), 2)
    leave(screen)
    (saved,) = Path("home/unfinished").iterdir()
    saved.write_text(saved.read_text(), encoding="utf-16")
    hand = hand_after(screen := play("--continue"), 2)
    leave(screen)
    again = play("--continue")
    assert (again.after, "damaged" in again.before) == (hand, False)


def test_a_saved_game_that_goes_back_does_not_count(play):
    hand_after(screen := play("koltsina", *EASY), 4)
    leave(screen)
    (saved,) = Path("home/unfinished").iterdir()
    lines = saved.read_text().strip().split("\n")
    saved.write_text("\n".join([*lines, lines[2]]))
    assert finish(play("--continue")).endswith("(this game had help, so it does not count)")


def test_a_game_that_cannot_be_read_is_named_and_kept():
    for kind in "games", "unfinished":
        write(f"home/{kind}/torn.jsonl", '{"format": "card')
    assert "torn.jsonl cannot be read" in cardcli("play", "--continue", code=2).stderr
    assert "torn.jsonl cannot be read" in cardcli("review", code=2).stderr
    assert len(list(Path("home").rglob("torn.jsonl"))) == 2
