"""The little that the client must know of the server."""

from cardcli.errors import BadInput
from cardcli.parse import whole

HOST = "127.0.0.1"
PORT = 7452
PASSWORD_VARIABLE = "CARDCLI_PASSWORD"
ASK_NAME = "What is your name?"
ASK_PASSWORD = "Password:"
WELCOME = "Welcome"
GOODBYE = "Goodbye"
CLOSING = "the server is closing"
NO_SEAT = "No seat is held for that token."
YOUR_TOKEN = "Your token: "
# No name starts with `@`, so no other line can pass for one of these.
PONG = "@pong"
FINISHED_GAME = "@game "  # then a record's two lines, with a tab between them


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def parse_address(text: str) -> tuple[str, int]:
    """HOST:PORT, or either alone."""
    host, colon, port = text.rpartition(":")
    if (not colon and not text.isdecimal()) or text.endswith("]"):
        host = text
        port = str(PORT)
    if "/" in host:
        raise BadInput(f"write the address as HOST:PORT, such as {HOST}:{PORT}")
    return host.strip("[]") or HOST, whole(port, "the port", 1, 65535)


def goodbye(reason: str) -> str:
    return f"{GOODBYE}: {reason}."
