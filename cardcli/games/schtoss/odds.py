"""The exact odds on one stake."""

from fractions import Fraction
from typing import NamedTuple

from cardcli.errors import BadInput
from cardcli.games.schtoss.rules import Rules


class Odds(NamedTuple):
    """The chances of one stake's three endings."""

    win: Fraction
    lose: Fraction
    plie: Fraction
    edge: Fraction  # the bank's, on an even stake


def odds(rules: Rules, left: int | None = None, copies: int = 4) -> Odds:
    """Work out the odds with `left` cards to come, of which `copies` have the punter's rank."""
    left = rules.pack if left is None else left
    if left % 2 or not 2 <= left <= rules.pack:
        raise BadInput(f"cards come in pairs, so --left is an even number from 2 to {rules.pack}")
    fewest = max(1, 4 - (rules.pack - left))
    most = min(4, left)
    if not fewest <= copies <= most:
        span = f"from {fewest} to {most}" if fewest < most else most
        raise BadInput(f"with {left} of {rules.pack} cards left, --copies must be {span}")

    win = plie = Fraction(0)
    unsettled = Fraction(1)
    for cards in range(left, 0, -2):
        pairs = cards * (cards - 1)
        others = cards - copies
        both = copies * (copies - 1)
        neither = others * (others - 1)
        if rules.plie == "opening" and cards == rules.pack:
            # Each card of another rank has three twins that would end the round.
            both += 3 * others
            neither -= 3 * others
        win += unsettled * Fraction(others * copies, pairs)
        plie += unsettled * Fraction(both, pairs)
        unsettled *= Fraction(neither, pairs)
    lose = 1 - win - plie
    return Odds(win, lose, plie, lose - win + (plie / 2 if rules.plie == "half" else plie))
