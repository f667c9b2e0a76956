import re
import shlex
import subprocess
import time

import pexpect
import pytest

from cardcli.cards import PACK, spell
from tests.support import (
    CARDCLI,
    ENV,
    ROOT,
    cardcli,
    in_terminal,
    match_file,
    record_lines,
    rows,
    started,
    write,
)

DECK = ["--deck", ROOT / "seeds/koltsina.deck"]
GREEDY = ["--robot", "greedy"]
HAND = r"Your move \[(\w+)[^\]]*\](?:, (\w+))?: "


def drops(seats, seat):
    """A whole game's moves for one seat, dealt from a pack in order."""
    write("sorted.deck", spell(PACK))
    rest = PACK[: 4 * seats] + PACK[4 * seats + 4 :]
    return [f"drop {card}\n" for place, card in enumerate(rest) if place // 4 % seats == seat]


def test_a_newcomer_finishes_a_game_in_a_terminal_and_is_offered_another():
    screen = in_terminal("play", "koltsina", "--players", 4)
    screen.expect("Game 1")
    opening = screen.before.strip().splitlines()
    assert (len(opening), opening[0][:50]) == (
        3,
        "Koltsina: You, West, North and East (level hard). ",
    )
    seen = ""
    while screen.expect([HAND, r"Another game\? "]) == 0:
        seen += screen.before
        screen.sendline("#1" if "  #1 " in screen.before else screen.match[1])
    assert re.search("Most cards: +2 points for", screen.before)
    assert "\x1b[31m" in seen
    assert "eed" not in seen
    assert max(map(len, re.sub(r"\x1b\[[\d?]*\w", "", seen + screen.before).splitlines())) <= 80
    assert re.search("You against 3 x expert: [01]–[01]", screen.before)
    assert "North " in seen and "expert-2" not in seen
    screen.sendline("n")
    screen.expect("Seed: ")
    assert "95%" not in screen.before
    assert screen.wait() == 0


def test_line_editing_without_colour():
    screen = in_terminal("play", "koltsina", *DECK, *GREEDY, env={"NO_COLOR": "1"})
    screen.expect(HAND)
    assert "\x1b[31m" not in screen.before
    screen.sendline(" 3 4\x017")  # Ctrl-A goes to the start of the line
    screen.expect("You took 3♣ 4♦ with 7♥")
    screen.expect(HAND)
    screen.sendintr()
    screen.expect(pexpect.EOF)
    assert screen.wait() == 130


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


def test_moves_from_a_file_in_an_ascii_locale_with_scores_to_a_file():
    moves = "".join(drops(2, 0)).encode("utf-16")
    words = ["--deck", "sorted.deck", *GREEDY, "--format", "csv", "--name", "007"]
    done = cardcli("play", "Κολτσίνα", *words, stdin=moves, env={"LC_ALL": "C"})
    assert done.stdout.splitlines()[1].startswith("1,1,0,0,007,0,loss")
    assert len(done.stdout.splitlines()) == 3
    assert done.stderr.isascii()


def test_a_strategy_cannot_eat_a_persons_moves():
    write(
        "nosy.py",
        "def choose(view, rng):\n    try: input()\n    except EOFError: return view.moves[0]\n",
    )
    moves = "".join(drops(2, 0))
    match_file([{"name": "Me", "strategy": "human"}, "nosy.py"], deck="sorted.deck", games=1)
    assert [row["fault"] for row in rows("match", "match.yaml", stdin=moves)] == [None, None]


def test_input_that_ends_mid_game():
    assert "--humans 0" in cardcli("play", "koltsina", code=1).stderr


@pytest.mark.parametrize(("players", "seats"), [(1, 2), (3, 4)])
def test_k1_a_robot_joins_an_odd_number(players, seats):
    assert len(rows("play", "koltsina", "--humans", 0, "--players", players, *GREEDY)) == seats


def test_k3_the_lead_passes_in_a_series_which_ends_with_a_clear_leader():
    done = cardcli(
        "play", "koltsina", "--seat", "greedy", "--seat", "greedy", "--to", 11, "--seed", 1
    )
    games = [line.split() for line in done.stdout.splitlines()[1:]]
    assert [game[2] for game in games[:3]] == ["greedy", "greedy-2", "greedy"]
    totals = [
        list(map(int, pair)) for pair in re.findall(r"Totals: \S+ (\d+), \S+ (\d+)", done.stderr)
    ]
    assert [best >= 11 and best > other for best, other in totals] == [False] * (len(games) - 1) + [
        True
    ]


def test_quit_prints_the_totals_so_far():
    done = cardcli("play", "schtoss", "--games", 5, "--rule", "rounds=1", stdin="7\ncut 3\nquit\n")
    assert len(done.stdout.splitlines()) == 2
    assert "Totals: " in done.stderr


def test_two_people_in_teams_are_partners():
    done = cardcli("play", "koltsina", "--humans", 2, "--rule", "teams=true", stdin="quit\n")
    assert "Game 1: Player1, expert, Player2, expert-2." in done.stderr


def test_a_punter_and_a_croupier_see_the_pairs():
    write("one.deck", spell(PACK))
    words = ["--deck", "one.deck", "--rule", "rounds=1", "--croupier", "human", "--humans", 4]
    done = cardcli(
        "play",
        "schtoss",
        *words,
        stdin="A 500\nrefuse\nA 500\nA 50\n2\n3\ncut 3\n",
        env={"LC_ALL": "C"},
    )
    assert "after a refusal" in done.stderr
    assert re.findall(r"(beaten|given|plie), ([-+]\d+)", done.stderr) == [
        ("beaten", "-50"),
        ("given", "+10"),
        ("given", "+10"),
    ]
    done = cardcli("play", "schtoss", *words[:4], stdin="2\n4\n", env={"LC_ALL": "C"})
    assert "2S plie, -10" in done.stderr


def test_t9_a_person_who_runs_out_of_time_gives_way_in_play_and_forfeits_in_a_match():
    screen = in_terminal(
        "play", "koltsina", *GREEDY, "--move-time", "300ms", "--games", 1, "--record", "p.jsonl"
    )
    screen.expect("restarts with greedy-2")
    screen.expect(pexpect.EOF)
    screen = in_terminal(
        "match", match_file(["human", "greedy"], games=1, move_time="300ms"), "--record", "m.jsonl"
    )
    screen.expect(pexpect.EOF)
    played, matched = (record_lines(name)[1] for name in ("p.jsonl", "m.jsonl"))
    assert (played["players"], played["faults"], played["deal"]) == (
        ["greedy-2", "greedy"],
        [None, None],
        2,
    )
    assert matched["faults"] == ["timeout", None]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["poker"], "koltsina, schtoss"),
        (["koltsina", "--players", 5], "2 or 4"),
        (["koltsina", "--humans", 3, "--players", 2], "raise --players"),
        (["koltsina", "--rule", "teams"], "KEY=VALUE"),
        (["koltsina", "--croupier", "house"], "no croupier"),
        (["schtoss", "--croupier", "flat"], "cannot be the croupier"),
        (["koltsina", "--name", "A", "--name", "A"], "same --name"),
    ],
)
def test_bad_usage(words, complaint):
    assert complaint in cardcli("play", *words, code=2).stderr


def test_ctrl_z_and_fg_bring_the_prompt_back():
    shell = pexpect.spawn("bash", ["--norc"], env=ENV | {"PS1": "shell> "}, encoding="utf-8")
    shell.sendline(shlex.join(map(str, [*CARDCLI, "play", "koltsina", *DECK, *GREEDY])))
    shell.expect(HAND)
    shell.send(" 3 4")
    shell.expect("3 4")
    time.sleep(0.3)  # Python heeds a signal only once readline waits for the next key
    shell.sendcontrol("z")
    shell.expect("Stopped.*shell> ")
    shell.sendline("fg")
    shell.expect(HAND + " 3 4")
    shell.sendline("\x017")
    shell.expect("You took")
    shell.close(force=True)


def test_the_clock_runs_while_a_pipe_is_silent():
    words = ["koltsina", *GREEDY, "--move-time", "200ms"]
    with started("play", *words, stdin=subprocess.PIPE) as run:
        assert any("ran out of time" in line for line in run.stderr)


def test_a_forfeit_does_not_show_a_person_the_bots_hand():
    write("blurt.py", "def choose(view, rng):\n    return ' '.join(map(str, view.hand))\n")
    said = cardcli("play", "koltsina", *DECK, "--robot", "blurt.py", stdin="drop QS\nquit\n").stderr
    assert "blurt forfeited (illegal)" in said
    assert "5C 9H" not in said
