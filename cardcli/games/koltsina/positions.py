"""Games and positions made from Python, or for `ask`."""

from collections.abc import Iterable, Mapping, Sequence

from cardcli import parse
from cardcli.cards import PACK, Written, as_cards, repeated
from cardcli.engine.seeds import seeded_shuffle
from cardcli.errors import BadInput
from cardcli.games.koltsina.core.board import as_set
from cardcli.games.koltsina.rules import GOOD_TEN, HAND, Rules
from cardcli.games.koltsina.state import State, View


def new_game(seed: int | str, seats: int = 2, rules: Mapping[str, object] | None = None) -> State:
    """Return a playable game, with the cards of deal 1 of that seed. Teams get 4 seats."""
    if parse.integer(seats, "`seats`") not in (2, 4):
        raise BadInput(f"Koltsina has 2 or 4 seats, not {seats}")
    house = Rules.of(rules or {})
    return dealt(str(seed), 1, 4 if house.teams else seats, house)


def dealt(seed: str, deal: int, seats: int, rules: Rules) -> State:
    return State.dealt(seeded_shuffle(PACK, seed, "pack", deal), seats, rules)


def position(
    hand: Written,
    table: Written = "",
    piles: Sequence[Written] | None = None,
    seats: int | None = None,
    rules: Mapping[str, object] | None = None,
    seat: int = 0,
    last_capturer: int | None = None,
) -> View:
    """Return the view of `seat`, to move. The seats before it have played one card more.

    `piles` starts with its own. Without `piles`, the game is as young as it can be: the piles get
    the few plain cards that it takes to leave whole deals in the stock.
    """
    house = Rules.of(rules or {})
    mine = as_cards(hand)
    face_up = as_cards(table)
    if not isinstance(piles, Iterable | None):
        raise BadInput("`piles` is a list, with some cards or their text for each seat")
    won = [as_cards(pile) for pile in piles or ()]
    if seats is None:
        seats = 4 if house.teams or len(won) > 2 else 2
    seats = parse.integer(seats, "`seats`")
    seat = parse.integer(seat, "`seat`")
    if last_capturer is not None:
        last_capturer = parse.integer(last_capturer, "`last_capturer`")
    if seats not in (2, 4) or (house.teams and seats != 4):
        raise BadInput(f"Koltsina has 2 or 4 seats, and 4 with teams; not {seats}")
    if seat not in range(seats) or last_capturer not in (None, *range(seats)):
        raise BadInput(f"with {seats} seats, a seat is a number from 0 to {seats - 1}")
    if len(won) > seats:
        raise BadInput(f"there are {len(won)} piles for {seats} seats; give one for each seat")
    if not 1 <= len(mine) <= HAND:
        raise BadInput(f"a hand holds 1 to {HAND} cards, not {len(mine)}")
    named = sum(won, mine + face_up)
    twice = repeated(named)
    if twice:
        raise BadInput(f"{twice} is named twice; a card can be in only one place")
    rest = [card for card in PACK if card not in named]
    stock = len(rest) - len(mine) * (seats - 1) + seat
    if stock < 0:
        raise BadInput("too few cards are left for the other hands; name fewer")

    won += [()] * (seats - len(won))
    if piles is None:
        ranks = {card.rank for card in named}
        rest.sort(
            key=lambda c: (c.suit == house.suit or c == GOOD_TEN, c.rank in ranks, c.suit, -c)
        )
        odd = stock % (HAND * seats)
        won = [tuple(rest[each:odd:seats]) for each in range(seats)]
        rest = rest[odd:]
        stock -= odd
    # Dealt round from the next seat, the last cards do not reach the seats before this one.
    hands = [sorted(mine)] + [rest[stock + other :: seats - 1] for other in range(seats - 1)]
    if last_capturer is None:
        with_piles = [(seat + step) % seats for step in range(seats) if won[step]]
        last_capturer = with_piles[-1] if with_piles else None
    hands = hands[-seat:] + hands[:-seat]
    won = won[-seat:] + won[:-seat]
    table_now = list(face_up)
    bits = as_set(face_up)
    state = State(house, seat, hands, table_now, bits, won, tuple(rest[:stock]), [], last_capturer)
    return state.view(seat)
