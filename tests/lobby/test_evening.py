"""Hints, levels, the pause after a game, a person as croupier (T12), and `help`."""

import re
from pathlib import Path

import pytest

from cardcli.cards import PACK, spell
from tests.support import cardcli, in_terminal, pack_starting, record_lines, rows, write

TOKEN = ["token"]


def played(lobby, *names, first=TOKEN):
    guests = [lobby.seat(name, 2, first=first) for name in names]
    if len(names) > 1:
        guests[0].expect(f"Game 1: {', '.join(names)}.")
    for _ in range(24):
        for guest in guests:
            guest.move()
    for guest in guests:
        guest.expect("^Totals")
    return guests


def test_the_table_is_told_of_a_hint_against_a_person_but_not_what_it_says(lobby):
    ada = lobby.seat("Ada", 2)
    ada.ask("hint", "chance to win")
    assert "asked for a hint" not in ada.so_far()
    ben = lobby.seat("Ben", 2)
    ada.ask("hint", "chance to win")
    ben.expect("Ada asked for a hint")
    assert "chance" not in ben.so_far()


def test_a_table_without_hints(serve):
    write("t.yaml", "- {game: koltsina, hints: false}")
    ada = serve("--tables", "t.yaml").seat("Ada", 1)
    ada.ask("HINT", "This table has no hints")
    ada.ask("help", "^ +quit")
    assert not any(line.startswith("  hint") for line in ada.heard)


def test_the_next_game_waits_for_those_with_a_token(lobby):
    ada, ben = played(lobby, "Ada", "Ben")
    ada.ask("", "Waiting for Ben to be ready")
    ben.ask("help", "Enter, ready")
    ben.ask("history", "^Ada (took|dropped)")
    ben.send("review")
    lobby.seat("Cy", 1).move()  # other tables go on
    ben.expect("Reviewing")
    ben.expect("Press Enter when you are ready")
    assert "Ben: 2 blunders" in ben.so_far()
    assert "blunder" not in ada.so_far()
    assert "Game 2" not in ada.so_far()
    ben.send("ready")
    ada.expect("Game 2: Ben, Ada.")


def test_the_pause_ends_by_itself_and_a_review_makes_it_longer(serve):
    lobby = serve("--robot", "greedy", constants={"table.PAUSE_SECONDS": 1})
    (ada,) = played(lobby, "Ada")
    ada.expect("starts in 1 s")
    ada.expect("Game 2")
    ada.send("quit")
    (ben,) = played(serve("--robot", "greedy"), "Ben")
    ben.expect("starts in 30 s")
    ben.send("review")
    assert 60 < int(ben.expect(r"starts in (\d+) s")[1]) <= 120


def test_the_pause_does_not_wait_for_a_guest_who_has_left(lobby):
    ada, ben = played(lobby, "Ada", "Ben")
    ada.ask("", "Waiting for Ben")
    ben.send("leave")
    ada.expect("Game 2: Ada, greedy.")
    ben.ask("review", "Reviewing")
    lobby.seat("Eve", 2, "no").ask("review", "that you have finished")


def test_join_keeps_a_finished_game_and_never_gets_the_seed(lobby):
    screen = in_terminal("join", lobby.port, "--name", "Ada", env={"NO_COLOR": "1"})
    screen.delaybeforesend = None
    screen.expect("Schtoss")
    screen.send("join 2\nyes\n")
    while screen.expect([r"Your move \[(\w+)", "The game is kept"]) == 0:
        screen.sendline(f"drop {screen.match[1]}")
    screen.close()
    screen = in_terminal("join", lobby.port)  # which is sent the game again
    screen.expect("Press Enter when")
    screen.sendline("review")
    screen.expect("Ada: ")
    screen.sendline("quit")
    screen.expect("Goodbye")
    (kept,) = Path("home/games").glob("*")
    header, game = record_lines("games/table-2.jsonl")
    assert header["seed"] not in kept.read_text()
    assert "top-secret" not in kept.read_text()
    assert record_lines(kept)[1]["moves"] == game["moves"]
    assert "1 game verified" in cardcli("replay", kept, "--verify").stdout
    assert [(row["games"], row["wins"]) for row in rows("stats")] == [(1, 0)]
    practice = in_terminal("practice")
    practice.expect("Your move")
    practice.close()


def test_a_hint_marks_only_that_persons_game_as_helped(lobby):
    ada, ben = (lobby.seat(name, 2, first=["terminal"]) for name in ("Ada", "Ben"))
    ada.expect("Game 1: Ada, Ben.")
    ada.expect("^Your move")
    ada.send("hint")
    for _ in range(24):
        ada.send("drop " + ada.expect(r"^Your move \[(\w+)")[1])
        ben.move()
    assert ['"helped"' in each.expect("^@game .*")[0] for each in (ada, ben)] == [True, False]


def test_a_level_holds_from_the_next_game_until_the_table_is_empty(serve):
    lobby = serve("--record", "games")
    ada, eve = lobby.seat("Ada", 2), lobby.seat("Eve", 2, "no")
    eve.ask("level easy", "Only those who have a seat")
    ada.ask("level silly", "one of easy, medium (and|or) hard")
    ada.ask("level Easy", "Ada sets the robots to easy")
    ada.ask("who", r"expert \(robot\)")
    ada.ask("deal", "Game 1: Ada, easy.")
    for _ in range(24):
        ada.move()
    ada.expect("Game 2: easy, Ada.")
    assert "1 game verified" in cardcli("replay", "games/table-2.jsonl", "--verify").stdout
    assert {row["player"] for row in rows("report", "games/table-2.jsonl")} == {"Ada", "easy"}
    ada.ask("leave", "You left")
    eve.ask("sit", "Game 2: Eve, expert.")


def test_a_robot_has_the_tables_time_for_a_move(serve):
    write(
        "says.py",
        "import cardcli\ndef choose(view, rng):\n    open('limit', 'w').write(str(cardcli.move_time()))\n    return view.moves[0]\n",
    )
    ada = serve("--robot", "says.py", "--move-time", "12s").seat("Ada", 2)
    ada.move()
    ada.expect("^says (took|dropped)")
    assert Path("limit").read_text() == "12.0"


@pytest.fixture
def schtoss(serve):
    write("one.deck", " ".join(map(str, PACK)))  # cut at 3, an ace is beaten and a two wins
    write("t.yaml", "- {game: schtoss, deck: one.deck}")
    return serve("--tables", "t.yaml", "--record", "games")


def test_a_friend_holds_the_bank_and_answers_large_stakes_without_seeing_the_card(schtoss):
    ada, ben = schtoss.seat("Ada", 1), schtoss.seat("Ben", 1)
    ada.send("bank")
    ben.expect("Round 1: Ada, Ben.")
    ben.ask("bank", "Ada holds the bank, until")
    ben.send("2H 500")
    ada.expect(r"^Your move \[accept")
    assert "2H" not in ada.so_far()
    ada.send("accept")
    ben.expect(r"^Your move \[cut")
    ben.ask("cut 3", r"Ada +bank +99,500")
    ben.send("2 400")
    ada.expect(r"^Your move \[accept")
    ada.ask("bank", "The house holds it from the next round")
    ada.ask("who", "bank: Ada; playing: Ben$")
    ada.ask("refuse", "refused")
    ben.send("A 50", "cut 3")
    ben.expect("Round 3: house, Ben.")
    first, second = record_lines("games/table-1.jsonl")[1:]
    assert (first["players"], first["scores"]) == (["Ada", "Ben"], [-500, 500])
    assert (second["players"], second["scores"]) == (["Ada", "Ben"], [50, -50])
    assert "2 games verified" in cardcli("replay", "games/table-1.jsonl", "--verify").stdout
    assert {"Ada", "Ben"} <= {row["player"] for row in rows("report", "games/table-1.jsonl")}


def test_the_house_steps_in_when_the_croupier_leaves(schtoss):
    ben, ada = schtoss.seat("Ben", 1), schtoss.seat("Ada", 1, "no")
    ada.send("bank")
    ben.expect("Round 1: Ada, Ben.")
    ben.send("2 500")
    ada.expect(r"^Your move \[accept")
    ada.close()
    ben.expect("Ada left, so the house takes the bank")
    ben.expect("house accepted")
    ben.expect(r"^Your move \[cut")
    ben.ask("cut 3", "Round 2: house, Ben.")
    ben.expect(r"Ben +purse +1,500")
    assert "1 game verified" in cardcli("replay", "games/table-1.jsonl", "--verify").stdout


def test_the_bank_changes_hands_after_the_round_and_a_purse_waits_for_its_owner(schtoss):
    ada, ben = schtoss.seat("Ada", 1), schtoss.seat("Ben", 1)
    ada.ask("2 50", "^Your move .cut")
    ada.ask("bank", "Ada holds the bank from the next round")
    ada.send("cut 3")
    ben.expect("Round 2: Ada, Ben.")
    ada.ask("sit", "a seat in the next round")
    ben.send("7 50", "cut 9")
    ada.expect("Round 3: house, Ben, Ada.")
    ada.expect(r"Ada +purse +1,050")


def test_a_punter_who_leaves_is_announced_once(schtoss):
    ada, ben = schtoss.seat("Ada", 1), schtoss.seat("Ben", 1)
    ada.send("7 50", "cut 9")
    ben.expect("Round 2: house, Ada, Ben.")
    ada.send("leave")
    ben.expect("^Your move")
    assert len(re.findall(r"(?m)^Ada (left|leaves)", ben.so_far())) == 1


@pytest.mark.parametrize(
    ("table", "answer", "has", "lacks"),
    [
        (2, "yes", {"hint", "level", "watch"}, {"undo", "bank", "sit", "review"}),
        (2, "no", {"sit", "say"}, {"hint", "moves", "level", "watch"}),
        (3, "yes", {"bank", "leave"}, {"level", "wait,", "undo"}),
    ],
)
def test_help_has_what_works_here_once_on_one_screen(lobby, table, answer, has, lacks):
    ada = lobby.seat("Ada", table, answer)
    ada.so_far()
    ada.heard.clear()
    ada.ask("help", "^ +quit")
    words = [line.split()[0] for line in ada.heard if re.match(r"  \w", line)]
    assert has <= set(words)
    assert not lacks & set(words)
    assert [words.count(word) for word in ("leave", "quit", "rules")] == [1, 1, 1]
    assert len(ada.heard) <= 23
    assert max(map(len, ada.heard)) < 80


def test_an_observer_who_types_a_sentence_is_told_of_say(lobby):
    eve = lobby.seat("Eve", 2, "no")
    eve.ask("is anybody here?", "type `say`")
    lobby.seat("Ada", 2)
    eve.ask("good luck Ada", "type `say`")
    eve.send("hint", "7H 3C")
    assert eve.so_far().count("type `say`") == 2


def test_a_kept_game_does_not_say_why_the_hosts_bot_failed(serve):
    write("crash.py", "def choose(view, rng):\n    raise KeyError\n")
    (ada,) = played(serve("--robot", "crash.py"), "Ada", first=["terminal"])
    line = ada.expect("^@game .*")[0]
    assert '"crash"]' in line
    assert "crash.py" not in line


def queen_deck():
    return write("q.deck", spell(pack_starting("QH 2C 3C 4C 5C 6C 7C 8C 9C 9D 9H 10C")))


def test_a_bare_q_is_questioned_only_at_a_terminal(serve):
    lobby = serve("--deck", queen_deck(), "--robot", "greedy")
    lobby.seat("Ada", 1).ask("q", "Ada dropped QH")
    ben = lobby.seat("Ben", 2, first=["terminal"])
    ben.ask("q", r"Play QH\?")
    ben.ask("look", "Your hand")
    ben.ask("yes", "^No: |not a move")  # the question was for one line only
    ben.ask("q", r"Play QH\?")
    ben.ask("yes", "Ben dropped QH")


def test_a_bare_q_is_questioned_in_schtoss_too(lobby):
    ada = lobby.seat("Ada", 3, first=["terminal"])
    ada.ask("bank is too rich tonight", "^No: |not a move")
    ada.ask("q", "Type `yes` if so")
    ada.ask("yes", "Ada staked 10")


def test_play_questions_a_bare_q_too():
    screen = in_terminal("play", "koltsina", "--deck", queen_deck(), env={"NO_COLOR": "1"})
    screen.expect("Your move")
    screen.sendline("q")
    screen.expect("or `quit` to stop")
    screen.sendline("y")
    screen.expect("dropped Q")
    screen.close()
