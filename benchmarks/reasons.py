"""Print flagged moves with their reasons, for a reader to judge whether each explains the choice.

    python -m benchmarks.reasons [--seed TEXT] [--count 40]

Each is a flagged move, drawn at random from a game of its own. The tables and players take turns.
"""

import argparse
from itertools import count, cycle, islice
from random import Random

from cardcli.cards import PACK, spell
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina.judging.judgement import judge_move
from cardcli.games.koltsina.judging.phrases import doing
from cardcli.games.koltsina.robots import easy, greedy
from cardcli.games.koltsina.rules import Rules, count_pile
from cardcli.games.koltsina.state import State
from cardcli.wording import counted

TABLES = {
    "two seats": (2, Rules()),
    "four seats": (4, Rules()),
    "teams": (4, Rules(teams=True)),
    "two seats, clubs and 2C score": (2, Rules(scoring_suit="clubs")),
    "four seats, a card that can capture must": (4, Rules(must_capture=True)),
}
PLAYERS = [greedy, easy, lambda view, rng: rng.choice(view.moves)]
RULES = """\
A card takes one table card of its rank, or number cards that add up to it (an ace is 1).
Otherwise it is dropped on the table. The last capture of the game also takes what is left.
Most cards scores 2 points. Most spades, 2S and 10D score 1 each. In teams, partners pool piles.
"Unseen" cards are in the other hands or the stock. Seats are listed in the order of play."""


def names_at(seat, seats, rules):
    others = ["West", "Partner" if rules.teams else "North", "East"] if seats == 4 else ["North"]
    return [["You", *others][(each - seat) % seats] for each in range(seats)]


def flagged_move(seats, rules, player, rng):
    """Return the view, names and judgement of a flagged move. The others play `greedy`."""
    while True:
        game = State.dealt(tuple(shuffled(PACK, rng)), seats, rules)
        seat = rng.randrange(seats)
        turns = []
        while game.turn is not None:
            view = game.view(game.turn)
            move = (player if game.turn == seat else greedy)(view, rng)
            if game.turn == seat:
                turns.append((view, move))
            game.apply(move)
        names = names_at(seat, seats, rules)
        for view, move in rng.sample(turns, len(turns)):
            found = judge_move(view, move, names=names)
            if found.kind:
                return view, names, found


def show(view, names, found):
    seats = len(names)
    print(
        f"  Hand: {spell(view.hand)}. Table: {spell(view.table) or 'empty'}. Stock: {view.stock}."
    )
    for step in range(seats):
        seat = (view.seat + step) % seats
        pile = count_pile(view.piles[seat], view.rules)
        good = f", 2{view.rules.suit}" * pile.good_two + ", 10D" * pile.good_ten
        print(
            f"  {names[seat]}: {view.hand_sizes[seat]} in hand; pile of {pile.cards}, "
            f"{counted(pile.suit_cards, view.rules.scoring_suit[:-1])}{good}"
        )
    this_round = view.history[len(view.history) - len(view.history) % (4 * seats) :]
    moves = "; ".join(f"{names[seat]} {doing(move)}" for seat, move in this_round)
    print(f"  This round: {moves or 'no move yet'}.")
    print(f"  Unseen: {spell(view.unseen) or 'none'}.")
    print(f"  Played: {doing(found.played)} (chance to win {found.chance_after:.0%}).")
    print(f"  Better: {doing(found.advice)} (chance to win {found.chance:.0%}).")
    print(f"  Reason ({found.kind}): {found.reason}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="reasons")
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()
    print(RULES)
    turns = zip(count(1), cycle(TABLES), cycle(PLAYERS))
    for number, table, player in islice(turns, options.count):
        print(f"\n{number}. {table.capitalize().replace('2c', '2C')}")
        show(*flagged_move(*TABLES[table], player, Random(f"{options.seed} {number}")))


if __name__ == "__main__":
    main()
