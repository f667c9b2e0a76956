"""How to play Schtoss, how to type a move, and a first bot."""

from cardcli.games.schtoss.odds import odds
from cardcli.games.schtoss.rules import Rules

STARTER_BOT = '''\
"""Stakes the minimum on the seven, and leaves once it is ahead."""

from random import Random

from cardcli.games.schtoss import Move, View


def choose(view: View, rng: Random) -> Move | str:
    # The view also has round, bank, max_stake, stakes, refused and history.
    if view.phase == "cut":
        return rng.choice(view.moves)
    return "leave" if view.purse > view.rules.purse else f"7 {view.min_stake}"
'''
TYPING_HELP = """\
Stake on any card you like; only its rank counts.
  7D 50      fifty on the seven (so do `7 50` and `50 on 7`)
  7D         the minimum on the seven
  7 all      your whole purse on the seven
  Enter      at a terminal: repeat your last stake, or cut at random
  leave      leave the table with your purse
  cut 17     move the pack's top 17 cards underneath
  accept, refuse   the croupier's answer to a stake above the limit"""
_PLIE = {
    "full": "the croupier takes the stake",
    "half": "half the stake is lost",
    "opening": "you lose. If the first pair is of one rank, all lose",
}


def in_short(rules: Rules) -> str:
    return (
        "Stake on a rank: `7 50` is fifty on the seven. The pack is shown in pairs.\n"
        "If your rank comes first in a pair you lose, and if second you win."
    )


def for_the_croupier(rules: Rules) -> str:
    return (
        f"You hold the bank. When a punter stakes more than {rules.limit:,}, you `accept` or "
        "`refuse` without seeing the card. Smaller stakes stand, so you are not asked about those."
    )


def in_full(rules: Rules) -> str:
    return f"""\
SCHTOSS, Germann's game in Pushkin's and Tchaikovsky's Queen of Spades

One to eight* punters play against the croupier's bank. Each round:
  1. The croupier's pack, itself called the schtoss, is shuffled.*
  2. Each punter lays any card face down and names a stake, or leaves. A stake \
is at least {rules.min_stake:,}, and no more than the purse or the bank can cover.* \
The croupier may refuse one above {rules.limit:,}; the punter then stakes again.*
  3. The first punter with a stake* cuts, and the pack is shown two at a time. \
Your rank first in a pair: your card is "beaten" and the stake is lost. \
Second: it is "given" ("done", "guessed"), and you win as much again. \
Both, a plié: {_PLIE[rules.plie]}.*
The game ends after round {rules.rounds:,}, or when no punter or no bank is left.*
You score your net chips.* A punter who cannot pay the minimum must leave.*

Type `7 50` to stake 50 on the seven, `7` for the minimum, `cut 17` or `leave`.

With several punters the game is called bank or bank-table; other names are \
"love-don't love" and "cut". Germann's time used 52 cards, the late twentieth \
century 32. Deck files and records write a pack as it lay before the cut.*

* Tradition leaves this open; it is how cardcli plays."""


def hint(rules: Rules) -> str:
    win, lose, plie, edge = (f"{float(part):.1%}" for part in odds(rules))
    return (
        f"Every card and every cut has the same odds: {win} to win, "
        f"{lose} to be beaten and {plie} for a plié.\n"
        f"On average the bank keeps {edge} of a stake."
    )
