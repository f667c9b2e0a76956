from pathlib import Path

from taste import worth

SUIT = Path(__file__).with_name("suit.txt").read_text().strip()


def choose(view, rng):
    if len(view.history) < 2:
        print("holding", *view.hand)
    if len(view.history) == 41:
        return "pass"
    return max(view.moves, key=lambda move: worth(move, SUIT))
