"""Uses the public API, and prints a line of JSON for each answer."""

import json
from random import Random

import cardcli
from cardcli.games import koltsina


def show(**answers):
    print(json.dumps(answers))


def text(items):
    return [str(item) for item in items]


for row in cardcli.run_match({"game": "koltsina", "players": ["lucky.py"]}, games=2, seed="api"):
    show(**row)

view = koltsina.position(hand="7H 2S QS", table="3C 4D 7S QH", seats=4, rules={"teams": True})
show(hand=text(view.hand), table=text(view.table), moves=text(view.moves))
show(piles=[text(pile) for pile in view.piles], unseen=text(view.unseen), stock=view.stock)
show(hand_sizes=view.hand_sizes, last_capturer=view.last_capturer, teams=view.rules.teams)

game = view.sample(Random(7), hands={1: view.unseen[:1]})
show(hands=[text(game.view(seat).hand) for seat in range(4)])
while game.turn is not None:
    game.apply(game.moves()[-1])
show(history=[[seat, str(move)] for seat, move in game.view(0).history], scores=game.scores())
