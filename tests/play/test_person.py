import os
import shutil

from tests.support import ROOT, cardcli
from tests.support.terminal import (
    EASY,
    HAND,
    NOT_COUNTED,
    TUTORED,
    finish,
    helped,
    play_on,
    say,
    sitting,
)


def test_a_game_with_a_hint_does_not_count(play):
    say(screen := play(*EASY), "hint")
    assert finish(screen) == NOT_COUNTED
    assert helped() == [True]


def test_a_warning_from_the_tutor_counts_as_help(play):
    screen = play(*TUTORED)
    say(screen, "drop 10D", "Play 10D anyway")
    say(screen, "y")
    assert finish(screen) == NOT_COUNTED


def test_the_tutors_question_takes_another_move():
    with sitting("play", *EASY, "--tutor", "--deck", ROOT / "seeds/koltsina.deck") as screen:
        for line, reply in (
            ("drop 10D", "anyway"),
            ("yse", "not a card.*anyway"),
            ("10D 3C 7S", "You took 3"),
        ):
            screen.sendline(line)
            screen.expect(reply)


def test_undo_takes_back_a_move_and_the_reply():
    screen = sitting("play", *EASY)
    play_on(screen, moves=2)
    hand = screen.after
    screen.sendline(f"drop {screen.match[1]}")
    screen.expect(HAND)
    screen.sendline("undo")
    screen.expect(HAND)
    assert screen.after == hand
    screen.sendline("look")
    assert "easy: 0–0 (this game had help" in play_on(screen)
    words = ["--robot", ROOT / "strategies/most_cards.py"]
    assert "only when" in cardcli("play", "koltsina", *words, stdin="undo\nquit\n").stderr


def test_the_tutor_asks_before_a_mistake_but_not_in_a_pipe():
    words = ["play", *EASY, "--tutor", "--deck", ROOT / "seeds/koltsina.deck"]
    screen = sitting(*words)
    screen.expect(HAND)
    screen.sendline("drop 10D")
    screen.expect(r"Tutor: .*is better: dropping 10.*Play 10D anyway\? ")
    screen.sendline()
    screen.expect("Your move .2S 7H 10D QS")
    screen.close()
    shutil.rmtree("home")
    said = cardcli(*words, stdin="\ndrop 10D\nquit\n").stderr
    assert ("Tutor" in said, "anyway" in said, "You dropped 10D" in said) == (True, False, True)
    assert not os.path.exists("home")


def test_seen_is_not_help(play):
    screen = play(*EASY)
    say(screen, "seen")
    assert "You have not seen 44 cards" in screen.before
    assert "does not count" not in finish(screen)
    assert helped() == [False]


def test_a_hint_in_schtoss_leaves_the_game_counting():
    with sitting("play", "schtoss") as screen:
        screen.expect("Your move")
        say(screen, "hint", "same odds")
        say(screen, "leave", "Another game")
    assert helped() == [False]
