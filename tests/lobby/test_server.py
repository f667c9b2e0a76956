"""T1 to T10 and the limits, over real loopback sockets."""

import re
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pytest

from cardcli.cards import PACK
from tests.support import ENV, ROOT, cardcli, in_terminal, record_lines, rows, write

CARD = r"\b(?:10|[2-9AJQK])[SHDC]\b"


def test_t1_t2_the_list_and_the_question(lobby):
    lobby.seat("Ada", 2)
    ben = lobby.connect("Ben")
    ben.expect("1  Koltsina, 4 seats - empty")
    ben.expect(r"2  Koltsina, 2 seats - playing: Ada, greedy \(robot\)")
    ben.expect("3  Schtoss, 9 seats")
    ben.ask("join 9", "from 1 to 3")
    ben.ask("join 2", "sit and play")


def test_t3_t4_t7_a_game_grows_to_four_and_shrinks_again(lobby):
    ada = lobby.seat("Ada", 1)
    assert ada.heard[-1] == "Game 1: Ada, greedy."
    ben = lobby.seat("Ben", 1)
    assert ben.heard[-1] == "Game 1: Ada, Ben."
    cy = lobby.seat("Cy", 1)
    assert "next game" in cy.heard[-1]
    ada.expect("Game 1: Ada, Ben.")
    for _ in range(24):
        ada.move()
        ben.move()
    cy.expect("^Totals: ")
    cy.expect("Game 2: Ada, Ben, Cy, greedy.")
    di = lobby.seat("Di", 1)
    assert di.heard[-1] == "Game 2: Ada, Ben, Cy, Di."
    cy.send("leave")
    ada.expect("Game 2: Ada, Ben, Di, greedy.")
    di.close()
    ada.expect(r"Game 2: Ada, Ben\.")


def test_t4_t9_the_queue_and_the_clock(serve):
    lobby = serve("--move-time", "1.5s")
    ada, _, cy, di = (lobby.seat(name, 2) for name in ("Ada", "Ben", "Cy", "Di"))
    assert "number 1" in cy.heard[-1]
    assert "number 2" in di.heard[-1]
    ada.expect("^Hurry")
    ada.expect("Your time ran out")
    di.expect("Ada ran out of time, so the game restarts")
    di.expect("number 1")
    cy.expect("Game 1: Ben, Cy.")
    ada.ask("7H", "at no table")


def test_t5_t6_observers_chat_and_nobody_moves_out_of_turn(lobby):
    ada, ben, eve = lobby.seat("Ada", 2), lobby.seat("Ben", 2), lobby.seat("Eve", 2, "no")
    elsewhere = lobby.seat("Zed", 1)
    eve.ask("#1", "not your move")
    ben.ask("#1", "not your move")
    eve.send("say hi\x1b[2J\x07  there\rYour move\u202e")
    for visitor in ada, ben, eve:
        assert visitor.expect("^<Eve>.*")[0] == "<Eve> hi?[2J? there Your move?"
    elsewhere.ask("who", "playing: Zed")
    assert not any("Eve>" in line for line in elsewhere.heard)


def test_t8_and_every_line_is_one_that_the_seat_may_know(lobby):
    names = ["Ada", "Ben", "Cy", "Di"]
    first = [lobby.seat(name, 1) for name in names[:2]]
    first += [lobby.seat(name, 1) for name in names[2:]]
    first[0].send("leave", "join 1", "yes")  # which restarts the game twice
    players = [*first[1:], first[0]]
    eve = lobby.seat("Eve", 1, "no")
    for player in players:
        player.expect("Game 1: Ben, Cy, Di, Ada.")
        player.heard.clear()
    eve.heard.clear()
    for turn in range(48):
        player = players[turn % 4]
        if turn % 7 == 0:
            for visitor in eve, players[turn % 4 - 1]:
                visitor.send("hint", "history", "moves", "look")
            player.expect("^Your move")
            player.send("hint")
        player.move()
    for visitor in [*players, eve]:
        visitor.expect("^Totals")
    pack = record_lines("games/table-1.jsonl")[1]["packs"][0]
    hands = pack[:16] + pack[20:]
    for seat, visitor in enumerate([*players, eve]):
        known, moves = {*pack[16:20], "2S", "10D"}, 0  # those two are named by the score
        played = set()
        for line in visitor.heard:
            if move := re.fullmatch(rf"\w+ (?:dropped|took .* with) ({CARD})\.", line):
                played.add(move[1])
                moves = len(played)
            dealt = hands[: 16 * (moves // 16 + 1)]
            own = {card for place, card in enumerate(dealt) if place // 4 % 4 == seat}
            assert set(re.findall(CARD, line)) <= known | played | own, line
            assert "top-secret" not in line
        assert moves == 48
    picture = "\n".join(players[2].heard)
    assert (
        picture.index("Ben (")
        < picture.index("Ada (")
        < picture.index("Cy (")
        < picture.index("Di (")
    )


def test_t10_punters_come_and_go_between_rounds(lobby):
    ada = lobby.seat("Ada", 3)
    ben = lobby.seat("Ben", 3)
    assert "next round" in ben.heard[-1]
    ada.send("7 50", "cut 9")
    ben.expect("Round 2: house, Ada, Ben.")
    ada.send("QH 20")
    ben.expect("^Your move")
    assert not any("QH" in line for line in ben.heard[-8:])
    ben.send("8 30")
    ada.expect(r"Your move \[cut.*")
    ada.expect(r"Your move \[cut.*")
    ada.close()  # she was to cut; her stake stands
    ben.expect("Round 3: house, Ben.")
    first, second = record_lines("games/table-3.jsonl")[1:]
    assert first["purses"] == [100_000, 1000]
    assert second["purses"] == [100_000 + first["scores"][0], 1000 + first["scores"][1], 1000]
    assert list(map(abs, second["scores"][1:])) == [20, 30]
    assert not any("restart" in line for line in ben.heard)
    assert "2 games verified" in cardcli("replay", "games/table-3.jsonl", "--verify").stdout
    assert rows("report", "games/table-3.jsonl", "--show", "scores")[0]["player_2"] is None


def test_games_follow_one_another_and_ctrl_c_tells_everyone(lobby):
    ada = lobby.seat("Ada", 2)
    for _ in range(24):
        ada.move()
    ada.expect("Game 2: greedy, Ada.")
    ada.expect("^Your move")
    lobby.process.send_signal(signal.SIGINT)
    ada.expect("the server is closing")
    lobby.process.wait(10)
    assert len(rows("report", "games/table-2.jsonl")) == 2


def test_a_tables_file_and_a_thinking_robot_that_holds_nobody_up(serve):
    write(
        "slow.py", "import os\ndef choose(view, rng):\n    while not os.path.exists('go'): pass\n"
    )
    deck = ROOT / "seeds/koltsina.deck"
    write(
        "t.yaml",
        f"tables:\n- {{game: koltsina, robot: slow.py}}\n- {{Game: Koltsina, name: Cafe, deck: {deck}, rules: {{teams: yes}}}}\n",
    )
    lobby = serve("--tables", "t.yaml")
    ada = lobby.seat("Ada", 1)
    ada.move()
    ben = lobby.seat("Ben", 2)
    assert any("Cafe, Koltsina, 4 seats, teams=true" in line for line in ben.heard)
    ben.ask("drop 7H", "Ben dropped 7H")
    ada.ask("say still here", "<Ada> still here")
    Path("go").touch()
    ada.expect(r"slow forfeited \(illegal\)")
    ada.expect("^Your move")
    write("t.yaml", "tables:\n- {game: koltsina, seets: 4}\n")
    assert "t.yaml:2: unknown key `seets`" in cardcli("serve", "--tables", "t.yaml", code=2).stderr


def test_names_are_unique_and_cannot_pass_for_anything_else(lobby):
    lobby.connect("Ada").expect("Welcome")
    other = lobby.connect()
    for name in "ADA", "Αdа", "greedy", "house", "Your":
        other.ask(name, "taken")
    for name in "Your move", "<Ada>", "a\x1bb", "", "x" * 21:
        other.ask(name, "one word")
    other.ask("Ελένη", "Welcome, Ελένη")


def test_nuisances_are_dropped_with_a_reason(lobby):
    ada = lobby.seat("Ada", 2)
    endless = lobby.connect("Endless", "x" * 5000)
    endless.expect("limit of 1 KB")
    garbled = lobby.connect("Garbled")
    garbled.socket.sendall(b"\xff\xfe\n")
    garbled.expect("not UTF-8")
    lobby.connect("Flood", *["who"] * 1000).expect("too many lines")
    chatter = lobby.seat("Chatter", 2, "no")
    chatter.send(*["say spam"] * 60, "who")
    chatter.expect("watching: Chatter")
    assert sum("<Chatter>" in line for line in chatter.heard) < 25
    deaf = lobby.seat("Deaf", 2, "no")
    deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    with suppress(OSError):
        for sent in range(500):
            deaf.send("rules")
            time.sleep(0.02 * (sent > 150))  # within the rate limit
    ada.expect("Deaf left")
    ada.ask("who", "playing: Ada")


def test_a_password(serve, monkeypatch):
    monkeypatch.setitem(ENV, "CARDCLI_PASSWORD", "σεζάμι")
    lobby = serve()
    stranger = lobby.connect("Eve", "guess", "tables")
    stranger.expect("wrong password")
    assert not any("Koltsina" in line for line in stranger.heard)
    assert "Welcome, Ada" in cardcli("join", f"127.0.0.1:{lobby.port}", "--name", "Ada").stderr


def test_a_port_in_use_and_no_server(lobby):
    assert len(cardcli("serve", "--port", lobby.port, code=2).stderr.splitlines()) == 1
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        (line,) = cardcli(
            "join", f"127.0.0.1:{unused.getsockname()[1]}", code=1
        ).stderr.splitlines()
    assert "cardcli serve" in line


def test_join_keeps_what_is_being_typed(lobby):
    pyte = pytest.importorskip("pyte")
    ben = lobby.seat("Ben", 2)
    client = in_terminal("join", f"127.0.0.1:{lobby.port}")
    screen = pyte.Screen(80, 40)
    client.logfile_read = type("Feed", (), {"write": pyte.Stream(screen).feed, "flush": list})
    client.expect("your name")
    client.sendline("Ada")
    client.expect("> ")
    client.sendline("join 2")
    client.expect("sit and play")
    client.sendline("yes")
    client.expect("Your hand")
    client.send("say good evning\x02\x02\x02\x02")
    client.expect("evning")
    ben.send("say hello")
    client.expect("<Ben> hello\x1b8\x1b.B")
    lines = [line.rstrip() for line in screen.display if line.strip()]
    assert lines[-2:] == ["<Ben> hello", "> say good evning"]
    client.sendline("e")
    ben.expect("<Ada> good evening")
    lobby.process.send_signal(signal.SIGINT)
    client.expect("server is closing")
    client.expect(pexpect.EOF)
    assert client.wait() == 0
    lobby.process.wait(10)


def test_a_broke_punter_watches_and_a_broken_bank_opens_again(serve):
    write("one.deck", " ".join(map(str, PACK)))  # cut at 3, an ace is beaten and a two wins
    write("t.yaml", "- {game: schtoss, deck: one.deck, rules: {purse: 50, bank: 50}}")
    ada = serve("--tables", "t.yaml").seat("Ada", 1)
    ada.send("2 50", "cut 3")
    ada.expect("The bank is broken")
    ada.expect(r"house +bank +50$")
    ada.expect(r"Ada +purse +100$")
    ada.send("A 50", "cut 3", "A 50", "cut 3")
    ada.expect("cannot pay the minimum")
    ada.ask("who", "watching: Ada")
    ada.ask("sit", r"Ada +purse +50$")


def test_friends_who_arrive_apart_can_start_together(lobby):
    ada = lobby.seat("Ada", 1)
    assert "You have 60 s for each move." in ada.heard
    ada.ask("wait", "The table waits")
    ben = lobby.connect("Ben", "join 1", "yes")
    ben.expect("waiting for friends. Type `deal`")
    ben.ask("deal", "Game 1: Ada, Ben.")
    ben.expect("It is Ada's turn")
    cy = lobby.seat("Cy", 1)
    cy.ask("deal", "Only those who are playing")
    ada.expect("each player can type `deal`")
    ada.ask("deal", "Ben must type it too")
    ben.send("deal")
    cy.expect("Game 1: Ada, Ben, Cy, greedy.")


@pytest.mark.parametrize("passes", [False, True])
def test_a_loser_passes_the_seat_only_if_the_table_says_so(serve, passes):
    write("t.yaml", f"- {{game: koltsina, robot: greedy, loser_leaves: {passes}}}")
    lobby = serve("--tables", "t.yaml")
    ada, ben, cy = (lobby.seat(name, 1) for name in ("Ada", "Ben", "Cy"))
    assert cy.heard[-1].endswith("until they lose a game." if passes else "until they leave.")
    ada.expect("Game 1: Ada, Ben.")
    for _ in range(24):
        ada.move()
        ben.send("drop " + ben.expect(r"^Your move \[(\w+)")[1])
    (ben if passes else cy).expect("^Totals")
    (ben if passes else cy).expect("number 1 in the queue")
    ada.expect("Game 2: Ada, Cy." if passes else "Game 2: Ben, Ada.")


def test_a_rule_goes_to_the_tables_that_have_it(serve):
    ada = serve("--rule", "teams=true", "--rule", "pack=36").connect("Ada")
    ada.expect("2  Koltsina, 4 seats, teams=true -")
    ada.expect("3  Schtoss, 9 seats, pack=36 -")
    assert "did you mean `teams`" in cardcli("serve", "--rule", "team=true", code=2).stderr


def test_reconnecting_brings_no_new_chat_allowance(lobby):
    ada = lobby.seat("Ada", 2)
    began = time.monotonic()
    for number in range(20):
        lobby.connect(f"Rude{number}", "join 2", "no", *["say spam"] * 15, "quit").expect("Goodbye")
    ada.ask("say still here", "<Ada> still here")
    assert sum("spam" in line for line in ada.heard) <= 26 + 2 * (time.monotonic() - began)


def test_a_crowd_that_leaves_is_told_in_a_few_lines(lobby):
    eve = lobby.seat("Eve", 2, "no")
    crowd = [lobby.connect(f"g{number}", "join 2", "yes") for number in range(200)]
    for visitor in crowd:
        visitor.expect("for each move")
    last = lobby.seat("Last", 2)
    for visitor in crowd:
        visitor.close()
    last.expect("Game 1: Last, greedy.")
    eve.expect("Game 1: Last, greedy.")
    assert sum(line.startswith(("g", "Game")) for line in eve.heard) < 120


def test_a_report_on_screen_has_no_columns_for_empty_seats(lobby):
    ada = lobby.seat("Ada", 3)
    ada.send("7", "cut 9")
    ada.expect("Round 2")
    screen = in_terminal("report", "games/table-3.jsonl")
    screen.expect(pexpect.EOF)
    assert ("score_1" in screen.before, "player_2" in screen.before) == (True, False)


def test_each_guest_gets_a_table_of_their_own_width(lobby):
    ada = lobby.connect("Ada", "width 50", "join 2", "yes")
    ada.expect("^Your move")
    eve = lobby.seat("Eve", 2, "no")
    assert [len(each.ask("look", "^-+ Round.*")[0]) for each in (ada, eve)] == [48, 78]
