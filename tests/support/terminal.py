"""These play as a person does, at a terminal."""

from pathlib import Path

import pexpect
import pytest

from cardcli.cards import PACK, spell
from tests.support import ROOT, in_terminal, pack_starting, record_lines, write

HAND = r"Your move \[(\w+)[^\]]*\](?:, \w+)?: "
EASY = "koltsina", "--level", "easy", "--seed", 1  # `finish` wins this game
# The first hand is 2S 7H 10D QS, and to drop 10D from it is a mistake.
TUTORED = *EASY, "--tutor", "--deck", ROOT / "seeds/koltsina.deck"
NOT_COUNTED = "You against easy: 0–0 (this game had help, so it does not count)"
DECK = ["--deck", ROOT / "seeds/koltsina.deck"]
GREEDY = ["--robot", "greedy"]
PLAIN = {"NO_COLOR": "1"}


def ends_with(screen, prompt, key):
    with screen:
        screen.expect(prompt)
        screen.wait_for_a_key()
        screen.sendcontrol(key)
        screen.expect(pexpect.EOF)
    assert "Traceback" not in screen.before
    return screen.exitstatus


@pytest.fixture
def play():
    """Starts `cardcli play`, and waits until it asks for a move."""
    screens = []

    def start(*words, env=()):
        screen = sitting("play", *words, env=PLAIN | dict(env))
        screens.append(screen)
        screen.expect(HAND)
        return screen

    yield start
    for screen in screens:
        screen.close()


def say(screen, line, until=HAND):
    screen.sendline(line)
    return screen.expect(until)


def plain_move(screen):
    """The first capture on offer, or else the first card."""
    return "#1" if "  #1 " in screen.before else screen.match[1]


def finish(screen):
    """Plays to the end, and returns the line with the score so far. The tutor is overruled."""
    questions, asked = [HAND, r"anyway\? \[y/N\] ", r"You against [^\r]*(?=\r)"], 0
    while asked != 2:
        asked = say(screen, "y" if asked == 1 else plain_move(screen), questions)
    return screen.after


def helped():
    """Of each finished game, whether its record says that it had help."""
    return [record_lines(path)[0].get("helped", False) for path in kept()]


def drops(seats, seat):
    """A whole game's moves for one seat, dealt from a pack in order."""
    write("sorted.deck", spell(PACK))
    rest = PACK[: 4 * seats] + PACK[4 * seats + 4 :]
    return [f"drop {card}\n" for place, card in enumerate(rest) if place // 4 % seats == seat]


def sitting(*words, **more):
    screen = in_terminal(*words, **{"env": PLAIN} | more)
    screen.delaybeforesend = None
    return screen


def play_on(screen, moves=99):
    """Returns what came after the last move."""
    while screen.expect([HAND, r"Another game\? \[y/N\] "]) == 0 and moves:
        screen.sendline(plain_move(screen))
        moves -= 1
    return screen.before


def ends(screen, code=0):
    screen.expect(pexpect.EOF)
    assert screen.wait() == code
    return screen.before


def kept():
    return sorted(Path("home/games").glob("*.jsonl"))


def typed(move):
    """Return the line that makes this move. A card alone might ask what it should capture."""
    return f"{move}\n" if " " in move else f"drop {move}\n"


def worst_first(moves):
    """Return the mistakes among a review's rows, in the order in which `practice` sets them."""
    mistakes = [row for row in moves if row["kind"]]
    return sorted(mistakes, key=lambda row: -row["chance_lost"])


def queen_deck():
    return write("q.deck", spell(pack_starting("QH 2C 3C 4C 5C 6C 7C 8C 9C 9D 9H 10C")))
