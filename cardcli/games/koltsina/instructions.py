"""How to play Koltsina, how to type a move, and a first bot."""

from cardcli.games.koltsina.rules import Rules

STARTER_BOT = '''\
"""Takes as many cards as it can. Try valuing spades, 2S and 10D too."""

from random import Random

from cardcli.games.koltsina import Move, View


def choose(view: View, rng: Random) -> Move:
    # The view also has hand, table, piles, unseen, stock, history and sample(rng).
    # A card is not equal to its text, so test for the good two with str(card) == "2S".
    return max(view.moves, key=lambda move: len(move.take))
'''
TYPING_HELP = """\
Name a card from your hand, then the table cards that it takes. S H D C are \
spades, hearts, diamonds and clubs; capitals do not matter.
  7H 3C 4D   the seven of hearts takes a three and a four
  7 3 4      the same, if only one move matches
  take 3 and 4 with the seven of hearts   words work too
  #2         the second capture in the list
  7H         drop it on the table; if it could capture, you are asked first
  drop 7H    drop it without being asked"""


def in_short(rules: Rules) -> str:
    score = "Your team scores" if rules.teams else "You score"
    return (
        "Take a card of your rank, or a sum (7H 3C 4D); or else drop a card (7H).\n"
        f"{score} for most cards, most {rules.scoring_suit}, 2{rules.suit} and 10D."
    )


def in_full(rules: Rules) -> str:
    suit = rules.scoring_suit
    two = "2" + rules.suit
    dropping = "may not be dropped" if rules.must_capture else "may still be dropped"
    sides = "Seats 0+2 and 1+3 pool their piles." if rules.teams else "Each scores alone."
    return f"""\
KOLTSINA, for two or four (with an odd number, a robot joins)

Everyone gets four cards, and four lie face up on the table. On your turn, play \
one card: drop it on the table, or capture with it into your pile.
  - A jack, queen or king takes one card of its own rank.
  - A number card (the ace is 1) takes one card of its rank, or one set of \
number cards that adds up to it: 7H takes 7S, or 3C 4D, never both.
  - A card that could capture {dropping}.*
When hands are empty everyone gets four more, until the pack is used up. What is \
left on the table goes to the player who captured last, if anyone did.*

Five points:  2 for most cards,  1 for most {suit},  1 for {two},  1 for 10D.
If two tie for most, nobody gets those points.*
{sides}*

The cards are never dealt again, whatever lies on the table.* Seat 0 plays first \
in every round. In the next game, the next player is first.*

Cards are written rank then suit (S H D C): 10D is the ten of diamonds.
Type `7H` to drop that card, or `7H 3C 4D` to capture with it.

* Tradition leaves this open; it is how cardcli plays."""
