import signal
from contextlib import closing

import pexpect
import pytest

from tests.support import PATIENCE, cardcli, in_terminal
from tests.support.lobby import Proxy, joining, saved_tokens

HAND = r"Your move \[(\w+)[^\]]*\]"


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
    lobby.process.wait(PATIENCE)


def seated(port):
    screen = joining(port, "--name", "Ada")
    screen.expect("Schtoss")
    screen.send("join 2\nyes\n")
    screen.expect(HAND)
    return screen, screen.after


def test_join_connects_again_after_a_cut_a_freeze_and_a_closed_terminal(lobby):
    with closing(Proxy(lobby.port)) as proxy:
        screen, hand = seated(proxy.port)
        for fail in "cut", "freeze":
            getattr(proxy.lines[-1], fail)()
            screen.expect("Welcome back, Ada")
            screen.expect_exact(hand)
        assert "@pong" not in screen.before
        (saved,) = saved_tokens()
        assert saved.stat().st_mode & 0o077 == 0
        other = joining(proxy.port)
        other.expect("What is your name")  # a second terminal leaves the seat alone
        other.close()
        screen.close()
        screen = joining(proxy.port)
        screen.expect_exact(hand)
        eve = lobby.seat("Eve", 2, "no")
        screen.kill(signal.SIGINT)
        eve.expect("Ada left")
        assert screen.wait() == 130
    assert saved_tokens() == []


def test_join_in_a_pipe_asks_for_no_token(lobby):
    said = cardcli("join", lobby.port, "--name", "Ada", stdin="help\n").stderr
    assert "keep your seat if the connection is lost" in said
    assert "Your token" not in said


def test_a_quit_that_is_lost_with_the_line_keeps_the_token(lobby):
    with closing(Proxy(lobby.port)) as proxy:
        screen, hand = seated(proxy.port)
        proxy.lines[-1].freeze()
        screen.kill(signal.SIGINT)
        screen.expect("run the same command")
        assert screen.wait() == 130
        screen = joining(f"localhost:{proxy.port}", "--name", "Ada")
        screen.expect_exact(hand)
        screen.close()


def test_the_bell_rings_once_for_each_turn_and_not_in_a_pipe(lobby):
    screen, _ = seated(lobby.port)
    with screen:
        screen.expect("\a")
        screen.send("help\nwho\n")
        screen.expect("playing: Ada")
        screen.sendline("nonsense")
        screen.expect(HAND)
        screen.sendline(f"drop {screen.match[1]}")
        screen.expect("Ada dropped")
        assert "\a" not in screen.before
        screen.expect(f"{HAND}[^\a]*\a")
        screen.send("leave\njoin 3\nyes\n")
        for _ in range(2):  # the question is the same in each new round
            screen.expect("Your move .a card[^\a]*\a")
            screen.send("watch\nsit\n")
    piped = cardcli("join", lobby.port, "--name", "Ben", stdin="join 1\nyes\n").stderr
    assert "Your move" in piped
    assert "\a" not in piped
