"""A set of cards as one integer, with a bit for each card.

A card's number is 4 * rank + suit, from 4 to 55, and that is the place of its bit. In the core, a
`card` is the set of that one card. These are all the tricks that it uses:

    a | b       the cards of both sets
    a & b       the cards that they share
    a & ~b      `a` without the cards of `b`; or `a ^ b`, if it holds them all
    a & -a      the lowest card of `a`

Compiled code does not call the four functions below, but their twins in `card_sets.pxd`.
"""

from cardcli.cards import PACK, Cards

count = int.bit_count
only = [1 << number for number in range(56)].__getitem__  # the card that has this number
number = {1 << card: int(card) for card in PACK}.__getitem__  # of a card
rank = {1 << card: card.rank for card in PACK}.__getitem__  # of a card


def cards_in(cards: int) -> Cards:
    """Return the cards of a set as a strategy knows them, sorted."""
    return tuple([card for card in PACK if cards & only(card)])
