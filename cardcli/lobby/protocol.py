"""The server and the client agree on these: addresses, certain lines, and the form of a name."""

import unicodedata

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

LONGEST_NAME = 20
_LOOK_ALIKE = str.maketrans(
    "АВЕКМНОРСТУХΑΒΕΖΗΙΚΜΝΟΡΤΥΧаеорсухіѕјον", "ABEKMHOPCTYXABEZHIKMNOPTYXaeopcyxisjov"
)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def parse_address(text: str) -> tuple[str, int]:
    """Read HOST:PORT, or either part alone."""
    host, colon, port = text.rpartition(":")
    is_bare_name = not colon and not text.isdecimal()
    if is_bare_name or text.endswith("]"):
        host = text
        port = str(PORT)
    if "/" in host:
        raise BadInput(f"write the address as HOST:PORT, such as {HOST}:{PORT}")
    return host.strip("[]") or HOST, whole(port, "the port", 1, 65535)


def goodbye(reason: str) -> str:
    return f"{GOODBYE}: {reason}."


def is_a_name(name: str) -> bool:
    """A name is one word, so that no line which starts with one can pass for another kind."""
    return (
        0 < len(name) <= LONGEST_NAME
        and name[0].isalnum()
        and all(unicodedata.category(letter)[0] in "LMN" or letter in "-_.'" for letter in name)
        and not set(name) & set(_BLANK_LETTERS)
    )


def normalized(name: str) -> str:
    """Return a form that is the same for names that a reader could mistake for each other."""
    letters = unicodedata.normalize("NFKD", name).translate(_LOOK_ALIKE).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Mn")
