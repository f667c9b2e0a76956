import socket
import time
from contextlib import suppress

import pytest

from tests.support.lobby import TOKEN


def test_an_endless_line_is_dropped_with_a_reason(lobby):
    lobby.connect("Endless", "x" * 5000).expect("limit of 1 KB")
    assert_others_play_on(lobby)


def test_a_line_that_is_no_text_is_dropped_with_a_reason(lobby):
    garbled = lobby.connect("Garbled")
    garbled.socket.sendall(b"\xff\xfe\n")
    garbled.expect("not UTF-8")
    assert_others_play_on(lobby)


def test_a_flood_of_lines_is_dropped_with_a_reason(lobby):
    lobby.connect("Flood", *["who"] * 1000).expect("too many lines")
    assert_others_play_on(lobby)


@pytest.mark.slow
def test_a_guest_who_does_not_read_is_dropped(lobby):
    ada = lobby.seat("Ada", 2)
    deaf = lobby.seat("Deaf", 2, "no")
    deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    with suppress(OSError):
        for sent in range(500):
            deaf.send("rules")
            time.sleep(0.02 * (sent > 150))  # within the rate limit
    ada.expect("Deaf left")
    ada.ask("who", "playing: Ada")


def assert_others_play_on(lobby):
    lobby.seat("Ada", 2).ask("who", "playing: Ada")


def test_a_line_that_was_cut_short_is_not_a_move(lobby):
    ada, eve = lobby.seat("Ada", 3, first=TOKEN), lobby.seat("Eve", 3, "no")
    token = ada.token
    for _ in range(2):
        ada.expect("^Your move")
        ada.socket.sendall(b"7 50")  # of `7 500`
        ada.socket.shutdown(socket.SHUT_WR)
        eve.expect("Ada lost the connection")
        ada = lobby.connect(f"rejoin {token}")
    assert "staked" not in eve.so_far()
