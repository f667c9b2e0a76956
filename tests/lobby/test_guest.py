import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from tests.support import SHORT_LIMIT, record_lines, until
from tests.support.lobby import TOKEN, Proxy


def test_a_guest_comes_back_to_the_game_and_the_moves_that_they_missed(lobby):
    ada, ben = (lobby.seat(name, 2, first=TOKEN) for name in ("Ada", "Ben"))
    ada.expect("Game 1: Ada, Ben.")
    ben.close()
    ada.move()
    move = ada.expect("^Ada (took|dropped).*")[0]
    assert "Ben lost the connection. The seat is held until their time" in ada.so_far()
    again = lobby.connect("Ben")
    again.expect("Its seat is held")
    for wrong in "0" * 32, ben.token[:-1], "Ж":
        again.ask(f"rejoin {wrong}", "No seat is held")
    again.ask(f"rejoin {ben.token}", "Welcome back, Ben")
    again.move()
    assert move in again.heard
    ada.expect("Ben is back")
    ada.move()
    again = lobby.connect(f"rejoin {ben.token}")
    again.move()
    assert move not in again.heard  # he has moved since
    for _ in range(22):
        ada.move()
        again.move()
    ada.expect("^Totals")
    assert len(ben.token) == 32
    assert ben.token not in ada.so_far() + Path("games/table-2.jsonl").read_text()
    assert record_lines("games/table-2.jsonl")[1]["deal"] == 2


def test_tokens_do_not_come_from_the_seed(serve):
    guests = [serve().connect("Ada", "token", "token") for _ in range(2)]
    first, second = ([each.expect("^Your token: (.*)")[1] for _ in range(2)] for each in guests)
    assert first[0] == first[1] != second[0]


def test_rejoin_takes_the_place_of_a_connection_that_seems_alive(lobby):
    ada = lobby.seat("Ada", 2, first=TOKEN)
    again = lobby.connect(f"rejoin {ada.token}")
    ada.expect("Goodbye: you have joined again")
    again.move()
    again.expect("^Ada (took|dropped)")


def test_the_seat_is_held_until_the_clock_runs_out_and_then_the_name_is_free(serve):
    lobby = serve("--move-time", 2 * SHORT_LIMIT, constants={"server.HOLD_SECONDS": 0.1})
    ada, ben = lobby.seat("Ada", 2, first=TOKEN), lobby.seat("Ben", 2)
    ada.close()
    ben.expect("Ada ran out of time, so the game restarts")
    again = lobby.connect(f"rejoin {ada.token}", "Ada")
    again.expect("No seat is held")
    again.expect("Welcome, Ada")


def test_without_a_clock_the_hold_ends_by_itself_unless_they_are_back(serve):
    lobby = serve("--move-time", "off", constants={"server.HOLD_SECONDS": 2 * SHORT_LIMIT})
    ada, ben, cy = (lobby.seat(name, 2, first=TOKEN) for name in ("Ada", "Ben", "Cy"))
    ada.close()
    cy.expect("Ada lost the connection. The seat is held for a minute")
    lobby.connect(f"rejoin {ada.token}")
    ben.close()
    cy.expect("Ben did not come back, so the game restarts")
    cy.expect("Game 1: Ada, Cy.")


def test_quit_and_a_guest_without_a_token_leave_at_once(lobby):
    ada, ben = lobby.seat("Ada", 2, first=TOKEN), lobby.seat("Ben", 2)
    eve = lobby.seat("Eve", 2, "no")
    ben.close()
    eve.expect("Ben left")
    ada.send("quit")
    eve.expect("Ada left")
    lobby.connect(f"rejoin {ada.token}").expect("No seat is held")


def play_through(port, token, is_over):
    """Rejoins whenever the line is cut or silent. Returns the full hands that were shown."""
    hands = set()
    while not is_over():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 0.25) as line:
            line.sendall(f"rejoin {token}\n".encode())
            with line.makefile("rb") as lines:
                for text in map(bytes.decode, lines):
                    assert not re.search("restart|No seat|left", text)
                    if hand := re.fullmatch(r"Your move \[(.*)\]:\n", text):
                        hands.add(frozenset(hand[1].split()))
                        line.sendall(f"drop {hand[1].split()[0]}\n".encode())
                    elif text.startswith("Press Enter") and not is_over():
                        line.sendall(b"ready\n")
    return {hand for hand in hands if len(hand) == 4}


@pytest.mark.slow
def test_no_game_is_lost_and_no_hand_goes_astray_on_a_line_that_keeps_failing(lobby):
    games, rng, record = 20, Random(1), Path("games/table-2.jsonl")
    guests = {name: lobby.seat(name, 2, first=TOKEN) for name in ("Ada", "Ben")}

    def is_over():
        return record.exists() and record.read_bytes().count(b"\n") > games

    proxy = Proxy(lobby.port, lambda: (rng.randrange(1, 12_000), rng.random() < 0.15))
    with closing(proxy), ThreadPoolExecutor() as pool:
        seen = {
            n: pool.submit(play_through, proxy.port, g.token, is_over) for n, g in guests.items()
        }
        try:
            until(lambda: any(each.done() for each in seen.values()))
        finally:
            games = 0
    assert len(proxy.lines) > 60
    assert sum(line.freezes for line in proxy.lines) > 5
    played = record_lines(record)[1:]
    assert [game["deal"] for game in played] == list(range(2, 22))
    for name, hands in seen.items():
        dealt = set()
        for game in played:
            cards = game["packs"][0][:8] + game["packs"][0][12:]
            first = 4 * game["players"].index(name)
            dealt |= {frozenset(cards[at : at + 4]) for at in range(first, 48, 8)}
        assert hands.result() == dealt


def test_the_news_after_a_restart_says_why_and_has_no_abandoned_game(lobby):
    ada, ben = lobby.seat("Ada", 2, first=TOKEN), lobby.seat("Ben", 2)
    ada.close()
    ben.expect("Ada lost")
    ben.ask("quit", "Goodbye")
    again = lobby.connect(f"rejoin {ada.token}")
    again.expect("2 seats")
    assert list(filter(None, again.heard[2:-1])) == [
        "Since your last move:",
        "Ben left, so the game restarts.",
        "Game 1: Ada, greedy.",
    ]
