"""Schtoss in words: how to play, the table, and the pairs as they are turned up."""

from cardcli.game import Names
from cardcli.games.schtoss.odds import odds
from cardcli.games.schtoss.rules import Rules, fate
from cardcli.games.schtoss.state import State
from cardcli.games.schtoss.view import View

TYPING_HELP = """\
Stake on any card you like; only its rank counts.
  7D 50      fifty on the seven (`7 50` does the same)
  7D         the minimum on the seven
  leave      leave the table with your purse
  cut 17     move the pack's top 17 cards underneath
  accept, refuse   the croupier's answer to a stake above the limit"""
_PLIE = {
    "full": "the croupier takes the stake",
    "half": "half the stake is lost",
    "opening": "you lose. So do all, if the first pair is of one rank",
}


def in_short(rules: Rules) -> str:
    return (
        "Stake on a rank (`7 50` is fifty on the seven). The pack is shown in pairs: "
        "if your rank comes first you lose the stake, and if second you win as much. "
        f"The croupier may refuse a stake above {rules.limit:,}."
    )


def sheet(rules: Rules) -> str:
    return f"""\
SCHTOSS, Germann's game in Pushkin's and Tchaikovsky's Queen of Spades

One to eight* punters play against the croupier's bank. Each round:
  1. The croupier's pack, itself called the schtoss, is shuffled.*
  2. Each punter lays any card face down and names a stake, or leaves. A stake
     is at least {rules.min_stake:,}, and no more than the purse or the bank can cover.*
     The croupier may refuse one above {rules.limit:,}; the punter then stakes again.*
  3. The first punter with a stake* cuts, and the pack is shown two at a time.
     Your rank first in a pair: your card is "beaten" and the stake is lost.
     Second: it is "given" ("done", "guessed"), and you win as much again.
     Both, a plié: {_PLIE[rules.plie]}.*
The game ends after round {rules.rounds:,}, or when the punters or the bank are spent.*
Your score is the chips you have gained.* Who cannot pay the minimum leaves.*

Type `7 50` to stake 50 on the seven, `7` for the minimum, `cut 17` or `leave`.

With several punters the game is called bank or bank-table; other names are
"love-don't love" and "cut". Germann's time used 52 cards, the late twentieth
century 32. Deck files and records write a pack as it lay before the cut.*

* Tradition leaves this open; it is how cardcli plays."""


def picture(state: State, seat: int | None, names: Names) -> str:
    heading = f" Round {state.round} of {state.rules.rounds} " if state.rules.rounds > 1 else ""
    lines = [heading.center(78, "-")]
    width = max(map(len, names))
    for place, name in enumerate(names):
        line = f"  {name:{width}}  {'purse' if place else 'bank '} {state.purses[place]:>9,}"
        if place in state.gone:
            line += "  has left"
        elif state.stakes[place]:
            card = state.cards[place] if place == seat else "a card face down"
            line += f"  stakes {state.stakes[place]:,} on {card}"
        lines.append(line)
    return "\n".join(lines)


def question(view: View) -> str:
    if view.phase == "cut":
        return f"Your move [cut 1 to cut {view.rules.pack - 1}]"
    if view.asking is not None:
        return f"Your move [accept or refuse the stake of {view.stakes[view.asking]:,}]"
    return f"Your move [a card and {view.min_stake:,} to {view.max_stake:,} chips, or leave]"


def narrate(state: State, names: Names) -> str:
    seat, move = state.log[-1]
    if move.action == "stake":
        return f"{names[seat]} staked {move.amount:,} on a card laid face down."
    if move.action == "cut":
        return "\n".join([f"{names[seat]} cut at {move.amount}.", *_showing(state, names)])
    did = {"leave": "left the table", "accept": "accepted the stake", "refuse": "refused the stake"}
    return f"{names[seat]} {did[move.action]}."


def _showing(state: State, names: Names) -> list[str]:
    bets = [bet for bet in state.bets if bet.round == state.bets[-1].round]
    fates = [fate(state.shown, bet.card.rank, state.rules) for bet in bets]
    lines = [f"  {names[bet.seat]} turned up {bet.card}." for bet in bets]
    lines.append("  bank  punters")
    for pair in range(max(fates).pair + 1):
        settled = [
            f"{names[bet.seat]}: {bet.card} {how}, {bet.net:+,}"
            for bet, (when, how) in zip(bets, fates, strict=True)
            if when == pair
        ]
        cards = f"  {state.shown[2 * pair]:>4}  {state.shown[2 * pair + 1]:7}  "
        lines.append((cards + ("\n" + " " * len(cards)).join(settled)).rstrip())
    return lines


def closing(state: State, names: Names) -> str:
    return "\n".join(
        f"{name} {'won' if net >= 0 else 'lost'} {abs(net):,}, ending with {purse:,}."
        for name, net, purse in zip(names, state.scores(), state.purses, strict=True)
    )


def hint(view: View) -> str:
    win, lose, plie, edge = (f"{part} ({float(part):.2%})" for part in odds(view.rules))
    return (
        f"Every card and every cut has the same odds. A stake wins {win},\n"
        f"is beaten {lose} and meets a plié {plie}.\n"
        f"On average the bank keeps {edge} of it."
    )
