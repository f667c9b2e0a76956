import socket

from tests.support import cardcli


def test_a_port_in_use_and_no_server(lobby):
    assert len(cardcli("serve", "--port", lobby.port, code=2).stderr.splitlines()) == 1
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        (line,) = cardcli(
            "join", f"127.0.0.1:{unused.getsockname()[1]}", code=1
        ).stderr.splitlines()
    assert "cardcli serve" in line
