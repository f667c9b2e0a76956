"""Koltsina in words: how to play, the table, what happened, and who won which point."""

from textwrap import fill, wrap

from cardcli.cards import spell
from cardcli.game import Names
from cardcli.games.koltsina.rules import HAND, POINTS, Rules, haul, side_hauls, takers
from cardcli.games.koltsina.state import State
from cardcli.values import counted

WIDTH = 78
TYPING_HELP = """\
Name a card from your hand, then the table cards that it takes. S H D C are
spades, hearts, diamonds and clubs; capitals do not matter.
  7H 3C 4D   the seven of hearts takes a three and a four
  7 3 4      the same, where it can mean only one thing
  #2         the second capture in the list
  7H         drop it on the table; if it could capture, you are asked first
  drop 7H    drop it without being asked"""


def in_short(rules: Rules) -> str:
    return (
        "Play a card to capture one of its rank, or number cards that add up to it (7H 3C 4D), "
        f"or else drop it (7H). Most cards, most {rules.scoring_suit}, 2{rules.suit} and 10D "
        "score. S H D C are the suits." + " You score with the seat opposite." * rules.teams
    )


def sheet(rules: Rules) -> str:
    suit, two = rules.scoring_suit, "2" + rules.suit
    dropping = "may not be dropped" if rules.must_capture else "may still be dropped"
    sides = "Seats 0+2 and 1+3 pool their piles." if rules.teams else "Each scores alone."
    return f"""\
KOLTSINA, for two or four (a robot joins an odd number)

Everyone gets four cards, and four lie face up on the table. On your turn, play
one card: drop it on the table, or capture with it into your pile.
  - A jack, queen or king takes one card of its own rank.
  - A number card (the ace is 1) takes one card of its rank, or one set of
    number cards that adds up to it: 7H takes 7S, or 3C 4D, never both.
  - A card that could capture {dropping}.*
When hands are empty everyone gets four more, until the pack is used up. What is
left on the table goes to the last to capture; if nobody did, to nobody.*

Five points:  2 for most cards,  1 for most {suit},  1 for {two},  1 for 10D.
A tie for most gives those points to nobody; a tie further down is no matter.*
{sides}*

There is no redeal, whatever lies on the table.* Seat 0 leads every round, and
the lead passes on from game to game.*

Cards are written rank then suit (S H D C): 10D is the ten of diamonds.
Type `7H` to drop that card, or `7H 3C 4D` to capture with it.

* Tradition leaves this open; it is how cardcli plays."""


def picture(state: State, seat: int | None, names: Names) -> str:
    """T8: the viewer at the bottom, and play going round by left, top and right."""
    seats, bottom = len(names), seat or 0
    own, left, *others = (_label(state, (bottom + step) % seats, names) for step in range(seats))
    lines = [f" {_heading(state)} ".center(WIDTH, "-")]
    if others:
        lines += [" " * 26 + line for line in others[0]]
    for near, far in zip(left, others[1] if others else ["", ""], strict=True):
        lines.append(f"{near:46}{far}".rstrip())
    table = wrap("  ".join(map(str, state.table)), WIDTH - 26) or ["(empty)"]
    lines += ["", f"{'Table:':>24}  {table[0]}", *(" " * 26 + row for row in table[1:]), ""]
    lines += [" " * 26 + line for line in own]
    if seat is not None:
        lines.append(f"{'Your hand:':>24}  {'  '.join(map(str, state.hands[seat]))}".rstrip())
    return "\n".join(lines)


def face_up(state: State, names: Names) -> str:
    rows = [("Table", state.table), *zip(names, state.hands, strict=True)]
    lines = [f"  {name}: {spell(cards) or '(empty)'}" for name, cards in rows]
    return "\n".join([f" {_heading(state)} ".center(WIDTH, "-"), *lines])


def _heading(state: State) -> str:
    deal = HAND * len(state.hands)
    rounds = 48 // deal
    return f"Round {rounds - len(state.stock) // deal} of {rounds}, {len(state.stock)} in the stock"


def _label(state: State, seat: int, names: Names) -> list[str]:
    won = haul(state.piles[seat], state.rules)
    pile = [counted(won.cards, "card"), counted(won.suit_cards, state.rules.scoring_suit[:-1])]
    good = ["2" + state.rules.suit] * won.good_two + ["10D"] * won.good_ten
    name = names[seat] if len(names[seat]) <= 18 else names[seat][:15] + "..."
    return [f"{name} ({len(state.hands[seat])} in hand)", " ".join([", ".join(pile), *good])]


def just_dealt(state: State) -> bool:
    return state.turn == 0 and len(state.hands[0]) == HAND


def narrate(state: State, names: Names) -> str:
    seat, move = state.log[-1]
    did = f"took {spell(move.take)} with" if move.take else "dropped"
    told = f"{names[seat]} {did} {move.card}."
    if just_dealt(state):
        told += "\nNew hands were dealt" + ("." if state.stock else ", the last of the game.")
    return told


def closing(state: State, names: Names) -> str:
    rules, lines = state.rules, []
    if state.last_capturer is not None:
        captured = {card for _, move in state.log if move.take for card in (move.card, *move.take)}
        if left := [card for card in state.piles[state.last_capturer] if card not in captured]:
            last = names[state.last_capturer]
            lines.append(fill(f"The table's {spell(left)} went to {last}, last to capture.", WIDTH))
    hauls = side_hauls(state.piles, rules)
    sides = [" and ".join(dict.fromkeys(names[side :: len(hauls)])) for side in range(len(hauls))]
    prizes = ["Most cards", f"Most {rules.scoring_suit}", f"2{rules.suit}", "10D"]
    for part, (prize, side) in enumerate(zip(prizes, takers(hauls), strict=True)):
        counts = " to ".join(map(str, sorted((each[part] for each in hauls), reverse=True)))
        why = f" ({'a tie, ' * (side is None)}{counts})" if part < 2 else ""
        to = "nobody" if side is None else sides[side]
        lines.append(f"  {prize + ':':13}{counted(POINTS[part], 'point'):9}for {to}{why}")
    lines += [f"  {sides[seat % len(sides)]} forfeited, so scores 0" for seat in state.forfeited]
    return "\n".join([*lines, "Score: " + ", ".join(map("{} {}".format, sides, state.scores()))])
