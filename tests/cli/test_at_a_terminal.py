"""What only a person at a terminal gets: the menu, their own games, undo and the tutor."""

import os
import re
import shutil
from pathlib import Path

import pexpect
import pytest

from cardcli.cards import PACK, spell
from tests.support import ROOT, SAMPLES, cardcli, in_terminal, match_file, record_lines, rows, write

HAND = r"Your move \[(\w+)[^\]]*\]: "
EASY = ["play", "koltsina", "--level", "easy", "--seed", 1]
PLAIN = {"NO_COLOR": "1"}


def sitting(*words, **more):
    screen = in_terminal(*words, **{"env": PLAIN} | more)
    screen.delaybeforesend = None
    return screen


def play_on(screen, moves=99):
    """Returns what came after the last move."""
    while screen.expect([HAND, r"Another game\? \[y/N\] "]) == 0 and moves:
        screen.sendline("#1" if "  #1 " in screen.before else screen.match[1])
        moves -= 1
    return screen.before


def ends(screen, code=0):
    screen.expect(pexpect.EOF)
    assert screen.wait() == code
    return screen.before


def kept():
    return sorted(Path("home/games").glob("*.jsonl"))


def test_the_menu_leads_to_a_game_then_review_retry_and_a_score():
    screen = sitting()
    screen.expect("continue.*review.*like")
    screen.sendline("1")
    screen.expect("Which level")
    screen.sendline("medium")
    screen.expect("level medium")
    score = re.search("You against medium: ([01]–[01])", play_on(screen))[1]
    screen.sendline("review")
    screen.expect("decisions.*Another game")
    screen.sendline("retry")
    screen.expect("Game 2")
    assert re.search(f"medium: {score}.*does not count", play_on(screen))
    screen.sendeof()
    assert "95%" not in ends(screen)
    first, second = (record_lines(path)[1] for path in kept())
    assert (first["packs"], first["moves"]) == (second["packs"], second["moves"])
    assert "1 game verified" in cardcli("replay", kept()[1], "--verify").stdout
    assert {row["player"] for row in rows("review", "--effort", 1)} == {"You"}
    assert "Usage" in cardcli(code=2).stderr


def test_the_menu_fits_and_remembers_the_last_choice():
    with sitting(columns=44) as screen:
        screen.expect(r"\[koltsina\] ")
        assert max(map(len, screen.before.splitlines())) <= 44
        for line, reply in (
            ("stats", "no such game yet;"),
            ("акгк", "Russian"),
            ("four", "level"),
            ("2", "North"),
        ):
            screen.sendline(line)
            screen.expect(reply)
    with sitting() as screen:
        for reply in r"\[four\] ", r"\[medium\] ":
            screen.expect(reply)
            screen.sendline()
        screen.expect("--players 4 --level medium")


def test_no_answer_after_a_game_is_thrown_away():
    with sitting(*EASY, "--deck", write("one.deck", " ".join(map(str, PACK)))) as screen:
        screen.expect(HAND)
    play_on(screen := sitting("play", "--continue"))
    for line, reply in (
        ("reveiw", "did you mean `review`"),
        ("υ", "Greek"),
        ("y", "no more packs"),
        ("retry", "Game 2"),
    ):
        screen.sendline(line)
        screen.expect(reply)
    screen.close()


def test_a_series_offers_the_review_and_keeps_its_totals_when_continued():
    def totals(screen):
        while screen.expect([HAND, r"Totals: You (\d+), easy (\d+)\. First to 9"]) == 0:
            screen.sendline("#1" if "  #1 " in screen.before else screen.match[1])
        return screen.match.groups()

    first = totals(screen := sitting(*EASY, "--to", 9))
    screen.sendline("review")
    screen.expect("decisions.*Next game")
    screen.sendline("n")
    assert "goes on with this series" in ends(screen)
    screen = sitting("play", "--continue")
    assert totals(screen) == first
    second = totals(screen)
    game = record_lines(kept()[1])[1]
    assert (game["deal"], game["players"]) == (2, ["easy", "You"])
    assert [int(now) - int(then) for now, then in zip(second, first, strict=True)] == game[
        "scores"
    ][::-1]
    screen.close()


def test_the_tutors_question_takes_another_move():
    with sitting(*EASY, "--tutor", "--deck", ROOT / "seeds/koltsina.deck") as screen:
        for line, reply in (
            ("drop 10D", "anyway"),
            ("yse", "not a card.*anyway"),
            ("10D 3C 7S", "You took 3"),
        ):
            screen.sendline(line)
            screen.expect(reply)


@pytest.mark.parametrize("line", ["exit", "7H"])
def test_only_enter_shows_the_next_persons_hand(line):
    with sitting("play", "koltsina", "--humans", 2) as screen:
        screen.expect("Pass the keyboard")
        screen.sendline(line)
        assert screen.expect([pexpect.EOF, "Pass the keyboard", "Your hand"]) == (line != "exit")


def test_the_table_follows_the_windows_width():
    with sitting(*EASY) as screen:
        screen.expect(HAND)
        screen.setwinsize(24, 40)
        for word in "look", "rules", "hint":
            screen.sendline(word)
            screen.expect(f"{word}\r\n")  # a new size makes the terminal draw the question again
            screen.expect(HAND)
            assert max(map(len, screen.before.splitlines())) <= 40
            assert word != "look" or "-- Round 1 of 6, 40 in the stock --" in screen.before


def test_a_very_narrow_terminal():
    with sitting(*EASY, columns=30) as screen:
        play_on(screen)
    with sitting("stats", columns=40) as screen:
        said = screen.read()
    assert "wins 1" in said and max(map(len, said.splitlines())) <= 40


def test_cards_that_were_seen_in_a_game_that_was_left_do_not_count():
    with sitting(*EASY) as screen:
        play_on(screen, moves=2)
    with sitting(*EASY) as screen:
        assert "does not count" in play_on(screen)


def test_no_list_waits_for_moves():
    words = *EASY, "--no-list", "--deck", ROOT / "seeds/koltsina.deck"
    assert "#1" not in cardcli(*words, stdin="7H\nlook\nquit\n").stderr
    assert "#1 10D 3C 7S" in cardcli(*words, stdin="moves\nquit\n").stderr


def test_other_alphabets():
    said = cardcli(
        "play", "schtoss", stdin="ηιντ\n50 на семёрку\ncut 9\nтройка 20\ncut 9\nquit\n"
    ).stderr
    assert "layout is Greek; in a Latin one, those keys give `hint`" in " ".join(said.split())
    assert re.search(r"(?s)You staked 50.*You: 7.*You staked 20.*You: 3", said)


@pytest.mark.parametrize("leave", ["quit", "sendintr", "sendeof", "close"])
def test_a_game_that_was_left_goes_on_as_if_it_had_not_been(leave):
    play_on(whole := sitting(*EASY))
    play_on(screen := sitting(*EASY), moves=5)
    assert "no game was left" in cardcli("play", "--continue", code=2).stderr  # it is still on
    screen.sendline("quit") if leave == "quit" else getattr(screen, leave)()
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


def test_undo_takes_back_a_move_and_the_reply():
    screen = sitting(*EASY)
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
    words = [*EASY, "--tutor", "--deck", ROOT / "seeds/koltsina.deck"]
    screen = sitting(*words)
    screen.expect(HAND)
    screen.sendline("drop 10D")
    screen.expect(r"Tutor: .*Play 10D anyway\? ")
    screen.sendline()
    screen.expect("Your move .2S 7H 10D QS")
    screen.close()
    shutil.rmtree("home")
    said = cardcli(*words, stdin="\ndrop 10D\nquit\n").stderr
    assert ("Tutor" in said, "anyway" in said, "You dropped 10D" in said) == (True, False, True)
    assert not os.path.exists("home")


@pytest.mark.parametrize("junk", ["home", "home/games/1.jsonl"])
def test_a_damaged_home_never_stops_play(junk):
    write(junk, "junk")
    assert re.search("You against easy: (1–0|0–1|0–0, with 1)", play_on(sitting(*EASY)))
    assert Path(junk).read_text() == "junk"


def test_schtoss_as_it_is_played():
    write("two.deck", f"{spell(PACK)}\n" * 2)
    screen = sitting("play", "schtoss", "--deck", "two.deck", "--rule", "rounds=2")
    for line, seen in [
        ("50 on 2", "Your move .cut"),
        ("3", r"A♣  2♠\s+You turned up 2♠.\s+You: 2♠ given, \+50.*Your move"),
        ("", "You staked 50.*Your move .cut"),
        ("", r"You cut at \d+"),
    ]:
        screen.sendline(line)
        screen.expect(seen)
    assert "You against house" in ends(screen)


def test_a_person_who_holds_the_bank_has_something_to_decide():
    screen = sitting("play", "schtoss", "--croupier", "human", "--seed", 1)
    screen.expect("You hold the bank.*accept or refuse")
    assert "Stake on a rank" not in screen.after
    screen.close()


def test_after_a_time_out_the_notice_is_not_buried():
    match_file(["human", "greedy"], games=1, move_time="200ms")
    for words in [*EASY, "--move-time", "200ms", "--games", 1], ["match", "match.yaml"]:
        assert " took " not in ends(sitting(*words))


def test_play_does_not_advise_an_option_that_it_lacks():
    assert "resume" not in cardcli(*EASY, "--record", write("r.jsonl", ""), code=2).stderr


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
