import signal
import socket
from contextlib import closing

import pexpect
import pytest

from cardcli.lobby.hosting import invitation
from tests.support import Terminal, cardcli, in_terminal
from tests.support.lobby import Visitor, with_constants

INVITATION = r"cardcli join 127\.0\.0\.1:(\d+)"


def hosting(*words, env=()):
    screen = in_terminal("serve", "--join", "--name", "Ada", "--port", 0, *words, env=env)
    screen.expect(INVITATION)
    port = int(screen.match[1])
    screen.expect("waiting for friends")
    screen.sendline("who")  # the answer shows that the prompt is there
    screen.expect("waiting for friends: Ada")
    return screen, port


def test_the_menu_seats_the_host_on_another_port_if_the_usual_one_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        usual = taken.getsockname()[1]
        assert "in use" in cardcli("serve", "--join", "--name", "A", "--port", usual, code=2).stderr
        with Terminal(with_constants({"protocol.PORT": usual})) as screen:
            for question, answer in ("like", "host"), ("name", "expert"), ("taken", "Ada"):
                screen.expect(question)
                screen.sendline(answer)
            screen.expect(f"(?s)Port {usual} is in use.*{INVITATION}.*Only people on this computer")
            port = int(screen.match[1])
            screen.expect("waiting for friends")
            with closing(Visitor(port, "Ben", "say hello")) as ben:
                ben.expect("waiting for friends: Ada")
                screen.expect("(?s)Ben has arrived.*<Ben> hello")
                ben.ask("quit", "Goodbye")
            screen.sendline("quit")
            screen.expect(pexpect.EOF)
            assert screen.wait() == 0


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "code"), [("quit", 0), ("ctrl-c", 130), ("hang-up", 129)])
def test_friends_play_on_when_the_host_leaves(ending, code):
    screen, port = hosting("--robot", "greedy", env={"CARDCLI_PASSWORD": "word"})
    with screen, closing(Visitor(port, "Ben", "word", "join 2", "yes")) as ben:
        ben.move()
        screen.wait_for_a_key()
        screen.sendintr()
        screen.expect("stays open for 1 guest")
        ben.move()
        ben.expect("^Your move")
        if ending == "quit":
            ben.ask("quit", "Goodbye")
        else:
            screen.kill(signal.SIGINT if ending == "ctrl-c" else signal.SIGHUP)
            ben.expect("the server is closing")
        screen.expect(pexpect.EOF)
        assert "Traceback" not in screen.before
        assert screen.wait() == code


def test_the_invitation_says_who_can_reach_the_lobby():
    everywhere = invitation([("0.0.0.0", 7000)], has_password=False)
    assert f"cardcli join {socket.gethostname()}:7000\nAnyone" in everywhere
    assert "there is no --password" in everywhere
    one = invitation([("192.0.2.7", 7000)], has_password=True)
    assert "join 192.0.2.7:7000\nAnyone" in one
    assert "if they have the password" in one


def test_a_host_needs_a_name_and_a_name_needs_a_host():
    assert "give --name" in cardcli("serve", "--join", "--port", 0, stdin="", code=2).stderr
    assert "add --join" in cardcli("serve", "--name", "Ada", "--port", 0, code=2).stderr


def test_guests_are_told_when_the_hosts_terminal_closes():
    screen, port = hosting()
    with closing(Visitor(port, "Ben")) as ben:
        ben.expect("talks to Ada")
        screen.close()
        ben.expect("the server is closing")
