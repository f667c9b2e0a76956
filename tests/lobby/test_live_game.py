import re
import time

import pytest

from tests.support import SHORT_LIMIT, record_lines
from tests.support.lobby import schtoss_table
from tests.support.terminal import queen_deck

CARD = r"\b(?:10|[2-9AJQK])[SHDC]\b"


def test_t4_t9_the_queue_and_the_clock(serve):
    lobby = serve("--move-time", 2 * SHORT_LIMIT)
    ada, _, cy, di = (lobby.seat(name, 2) for name in ("Ada", "Ben", "Cy", "Di"))
    assert "number 1" in cy.heard[-1]
    assert "number 2" in di.heard[-1]
    ada.expect("^Hurry")
    ada.expect("Your time ran out")
    di.expect("Ada ran out of time, so the game restarts")
    di.expect("number 1")
    cy.expect("Game 1: Ben, Cy.")
    ada.ask("7H", "at no table")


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


def test_each_guest_gets_a_table_of_their_own_width(lobby):
    ada = lobby.connect("Ada", "width 50", "join 2", "yes")
    ada.expect("^Your move")
    eve = lobby.seat("Eve", 2, "no")
    assert [len(each.ask("look", "^-+ Round.*")[0]) for each in (ada, eve)] == [48, 78]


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


def test_seen_works_off_turn_and_a_watcher_has_seen_no_hand(lobby):
    ada = lobby.seat("Ada", 1)
    ben = lobby.seat("Ben", 1)
    eve = lobby.seat("Eve", 1, "no")
    ada.ask("seen", "You have not seen 44 cards")
    ben.ask("seen", "You have not seen 44 cards")
    eve.ask("seen", "You have not seen 48 cards")


def test_watchers_and_the_queue_see_the_table_after_each_move(serve):
    lobby = serve("--deck", queen_deck())
    ada, ben, queued = (lobby.seat(name, 2) for name in ("Ada", "Ben", "Cy"))
    eve = lobby.seat("Eve", 2, "no")
    everyone = ada, ben, queued, eve
    for visitor in everyone:
        visitor.so_far()
        visitor.heard.clear()
    ada.ask("drop QH", "Ada dropped")
    ben.ask("drop 5C", "Ben dropped")
    for visitor in queued, eve:
        assert visitor.so_far().splitlines()[:-1] == [
            "Ada dropped QH.",
            "  Table: 9C 9D 9H 10C QH",
            "Ben dropped 5C.",
            "  Table: 9C 9D 9H 10C QH 5C",
        ]
    assert ada.so_far().count("Table:") == 1
    assert "turn" not in ada.so_far() + ben.so_far()
    ben.ask("look", "It is Ada's turn")


def test_schtoss_is_dealt_pair_by_pair_only_at_a_terminal():
    with schtoss_table() as lobby:
        program = lobby.seat("Bot", 1, "no")
        ada = lobby.seat("Ada", 1, first=["terminal"])
        ada.ask("2 10", "cut 1 to")
        began = time.monotonic()
        ada.ask("cut 3", "^Round 2")
        seconds = time.monotonic() - began
        program.expect("^Round 2")
        start = ada.heard.index("Ada cut at 3.")
        dealt = ada.heard[start:]
        assert program.heard[-len(dealt) :] == dealt
        assert seconds >= 0.19 * (len(dealt) - 4) > 0


@pytest.mark.slow
def test_the_clock_starts_after_the_last_pair(serve):
    lobby = serve("--move-time", 1, constants={"guest.pause_between": "lambda lines: 1 / 4"})
    began = time.monotonic()
    ada = lobby.connect("Ada", "terminal", "join 3", "yes", "7 10", "cut 3")
    ada.expect("^Round 2")
    pairs = ada.heard[ada.heard.index("  bank  punters") + 1 : -2]
    ada.expect("Your time ran out")
    assert time.monotonic() - began >= 1 + len(pairs) / 4


def test_enter_repeats_a_persons_own_last_stake_at_this_table():
    with schtoss_table() as lobby:
        ada = lobby.seat("Ada", 1, first=["terminal"])
        ada.ask("2 30", "cut 1 to")
        ben = lobby.seat("Ben", 1, first=["terminal"])
        ada.ask("cut 3", "^Round 2")
        assert ada.ask("", r"^Ada staked (\d+)|^Type a move")[1] == "30"
        ben.expect("^Your move")
        assert ben.ask("", "^Ben staked|^Type a move")[0] == "Type a move"
        ben.send("leave")
        ada.expect("cut 1 to")
        ada.ask("cut 3", "Ada turned up 2S")
        ada.send("watch", "sit")
        ada.expect("You are watching")
        assert ada.ask("", "^Ada staked|^Type a move")[0] == "Type a move"
