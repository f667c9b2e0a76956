import re

import pytest

from cardcli.cards import PACK, spell
from tests.support import ROOT, cardcli, in_terminal, rows, write
from tests.support.terminal import DECK, EASY, GREEDY, HAND, drops, ends, play_on, sitting


def test_a_newcomer_finishes_a_game_in_a_terminal_and_is_offered_another():
    screen = in_terminal("play", "koltsina", "--players", 4)
    screen.expect("Game 1")
    opening = screen.before.strip().splitlines()
    assert (len(opening), opening[0][:52]) == (
        3,
        "Koltsina: You, West, North and East (level expert). ",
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


def test_moves_from_a_file_in_an_ascii_locale_with_scores_to_a_file():
    moves = "".join(drops(2, 0)).encode("utf-16")
    words = ["--deck", "sorted.deck", *GREEDY, "--format", "csv", "--name", "007"]
    done = cardcli("play", "Κολτσίνα", *words, stdin=moves, env={"LC_ALL": "C"})
    assert done.stdout.splitlines()[1].startswith("1,1,0,0,007,0,loss")
    assert len(done.stdout.splitlines()) == 3
    assert done.stderr.isascii()


def test_input_that_ends_mid_game():
    assert "--humans 0" in cardcli("play", "koltsina", code=1).stderr


@pytest.mark.parametrize(("players", "seats"), [(1, 2), (3, 4)])
def test_k1_a_robot_joins_an_odd_number(players, seats):
    assert len(rows("play", "koltsina", "--humans", 0, "--players", players, *GREEDY)) == seats


def test_two_named_seats_in_teams_stay_where_they_were_put():
    seats = "--seat", "random", "--seat", "easy"
    table = rows("play", "koltsina", *seats, "--rule", "teams=true", *GREEDY)
    assert [row["player"] for row in table] == ["random", "easy", "greedy", "greedy-2"]


def test_two_people_in_teams_are_partners():
    done = cardcli("play", "koltsina", "--humans", 2, "--rule", "teams=true", stdin="quit\n")
    assert "Game 1: Player1, Alpha, Player2, Beta." in done.stderr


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


def test_a_forfeit_does_not_show_a_person_the_bots_hand():
    write("blurt.py", "def choose(view, rng):\n    return ' '.join(map(str, view.hand))\n")
    said = cardcli("play", "koltsina", *DECK, "--robot", "blurt.py", stdin="drop QS\nquit\n").stderr
    assert "blurt forfeited (illegal)" in said
    assert "5C 9H" not in said


def test_the_table_follows_the_windows_width():
    with sitting("play", *EASY) as screen:
        screen.expect(HAND)
        screen.setwinsize(24, 40)
        for word in "look", "rules", "hint":
            screen.sendline(word)
            screen.expect(f"{word}\r\n")  # a new size makes the terminal draw the question again
            screen.expect(HAND)
            assert max(map(len, screen.before.splitlines())) <= 40
            assert word != "look" or "-- Round 1 of 6, 40 in the stock --" in screen.before


def test_a_very_narrow_terminal():
    with sitting("play", *EASY, columns=30) as screen:
        play_on(screen)
    with sitting("stats", columns=40) as screen:
        said = screen.read()
    assert "wins 1" in said and max(map(len, said.splitlines())) <= 40


def test_no_list_waits_for_moves():
    words = "play", *EASY, "--no-list", "--deck", ROOT / "seeds/koltsina.deck"
    assert "#1" not in cardcli(*words, stdin="7H\nlook\nquit\n").stderr
    assert "#1 10D 3C 7S" in cardcli(*words, stdin="moves\nquit\n").stderr


def test_other_alphabets():
    said = cardcli(
        "play", "schtoss", stdin="ηιντ\n50 на семёрку\ncut 9\nтройка 20\ncut 9\nquit\n"
    ).stderr
    assert "layout is Greek; in a Latin one, those keys give `hint`" in " ".join(said.split())
    assert re.search(r"(?s)You staked 50.*You: 7.*You staked 20.*You: 3", said)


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


def test_play_does_not_advise_an_option_that_it_lacks():
    assert "resume" not in cardcli("play", *EASY, "--record", write("r.jsonl", ""), code=2).stderr


def test_teams_is_short_for_the_rule_and_a_series_has_a_total_for_each_team():
    words = "play", "koltsina", *GREEDY, "--humans", 0, "--games", 2, "--seed", 1
    done = cardcli(*words, "--teams", "--rule", "must_capture=true")
    assert (
        done.stdout == cardcli(*words, "--rule", "teams=yes", "--rule", "must_capture=yes").stdout
    )
    assert "greedy and greedy-3 against greedy-2 and greedy-4" in done.stderr
    assert "House rules: must_capture=true." in done.stderr
    assert len(re.findall(r"Totals: \S+ and \S+ \d+, \S+ and \S+ \d+\.", done.stderr)) == 2


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("schtoss --teams", "schtoss has no teams"),
        ("koltsina --teams --rule teams=false", "disagree"),
        ("koltsina --teams --players 2", "teams need 4 seats"),
        ("--continue --teams", "drop the options"),
        ("koltsina --show grades", "'grades' is not one of"),
    ],
)
def test_options_that_cannot_work(words, reply):
    assert reply in cardcli("play", *words.split(), code=2).stderr


@pytest.mark.parametrize("level", ["hard", "HARD", "expert"])
def test_the_hardest_level_has_two_words_and_one_name(level):
    said = cardcli("play", "koltsina", "--level", level, stdin="quit\n").stderr
    assert "You and expert (level expert)" in said


@pytest.mark.parametrize(
    ("typed", "offered", "left_out"),
    [
        ("play --show", "games", "grades"),
        ("play --level", "expert", "hard"),
        ("play schtoss --robot", "flat", "house"),
        ("play schtoss --robot", "random", "human"),
        ("play schtoss --croupier", "human", "flat"),
        ("odds", "schtoss", "koltsina"),
    ],
)
def test_completion_leaves_out_what_is_of_no_use(typed, offered, left_out):
    env = {
        "_CARDCLI_COMPLETE": "bash_complete",
        "COMP_WORDS": f"cardcli {typed} ",
        "COMP_CWORD": str(len(typed.split()) + 1),
    }
    words = cardcli(env=env).stdout.replace("plain,", "").split()
    assert offered in words
    assert left_out not in words
