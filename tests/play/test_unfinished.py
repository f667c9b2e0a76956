import os
import resource
import shutil
from pathlib import Path

import pexpect
import pytest

from tests.support import NO_BYTECODE, SAMPLES, cardcli, record_lines, slow, write
from tests.support.terminal import (
    EASY,
    NOT_COUNTED,
    TUTORED,
    ends,
    finish,
    helped,
    kept,
    plain_move,
    play_on,
    say,
    sitting,
)


def leave(screen):
    say(screen, "quit", pexpect.EOF)


def test_a_hint_is_remembered_when_the_game_is_continued(play):
    say(screen := play(*EASY), "hint")
    leave(screen)
    assert finish(play("--continue")) == NOT_COUNTED
    assert helped() == [True]


def test_the_tutor_is_still_there_when_the_game_is_continued(play):
    leave(play(*TUTORED))
    said = cardcli("play", "--continue", stdin="drop 10D\nquit\n").stderr
    assert "Tutor: 10D " in said


def test_continue_takes_the_game_that_was_left_last(play):
    hands = []
    for seed in 1, 2:
        screen = play("koltsina", "--level", "easy", "--seed", seed)
        hands.append(screen.after)
        leave(screen)
    assert play("--continue").after == hands[1] != hands[0]


def hand_after(screen, moves):
    for _ in range(moves):
        say(screen, plain_move(screen))
    return screen.after


def test_a_turn_that_found_the_disk_full_is_saved_with_the_next(play):
    hand_after(screen := play(*EASY, env=NO_BYTECODE), 4)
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
    early = hand_after(screen := play(*EASY), 2)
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
    hand_after(screen := play(*EASY), 2)
    leave(screen)
    (saved,) = Path("home/unfinished").iterdir()
    saved.write_text(saved.read_text(), encoding="utf-16")
    hand = hand_after(screen := play("--continue"), 2)
    leave(screen)
    again = play("--continue")
    assert (again.after, "damaged" in again.before) == (hand, False)


def test_a_saved_game_that_goes_back_does_not_count(play):
    hand_after(screen := play(*EASY), 4)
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


@pytest.mark.parametrize("leave", [slow("quit"), "sendintr", slow("sendeof"), slow("close")])
def test_a_game_that_was_left_goes_on_as_if_it_had_not_been(leave):
    play_on(whole := sitting("play", *EASY))
    play_on(screen := sitting("play", *EASY), moves=5)
    assert "no game was left" in cardcli("play", "--continue", code=2).stderr  # it is still on
    screen.wait_for_a_key()
    if leave == "quit":
        screen.sendline("quit")
    else:
        getattr(screen, leave)()
    if leave != "close":
        assert ends(screen, 130 * (leave == "sendintr")).lstrip("quit^C").startswith("\r\n")
    assert "1–0 (you have played these cards before" in play_on(sitting("play", "--continue"))
    assert record_lines(kept()[0]) == record_lines(kept()[1])
    assert not os.listdir("home/unfinished")
    whole.close()


def test_an_unfinished_game_of_version_1_goes_on():
    os.makedirs("home/unfinished")
    shutil.copy(SAMPLES / "unfinished-v1.jsonl", "home/unfinished/1.jsonl")
    write("home/unfinished/2.jsonl", '{"format": "cardcli-unfinished", "version": 1}')
    assert "Round 2 of 6" in cardcli("play", "--continue", stdin="quit\n").stderr
