"""Uses the public API, and prints a line of JSON for each answer."""

import json
from random import Random

import cardcli
from cardcli.games import koltsina


def show(**answers):
    print(json.dumps(answers))


def keen(view, rng, spade=1):
    return max(view.moves, key=lambda move: sum(1 + spade * (c.suit == "S") for c in move.take))


blind = {"name": "blind", "strategy": keen, "params": {"spade": -1}}
match = {"game": "koltsina", "games": 60, "players": [keen, blind, "random"]}
rows = list(cardcli.run_match(match, seed="api"))
for row in [*rows[:2], *cardcli.standings(rows)]:
    show(**row)
bank = {"game": "schtoss", "games": 30, "players": ["flat"], "rules": {"rounds": 4}}
for row in cardcli.standings(cardcli.run_match(bank, seed="api", jobs=1)):
    show(**row)
show(**cardcli.compare("koltsina", keen, "random", seed=1))

for old in cardcli.read_record("class.jsonl"):
    view, move = list(old.turns())[5]
    show(number=old.number, deal=old.deal, players=old.players, scores=old.scores)
    show(faults=old.faults, seat=view.seat, hand=" ".join(map(str, view.hand)), move=str(move))

game, rng = koltsina.new_game(seed=7, seats=4, rules={"teams": True}), Random(1)
robots = [cardcli.robot("koltsina", name) for name in ("easy", "medium", "greedy")]
robots.append(cardcli.robot("koltsina", "expert", effort=2))
while game.turn is not None:
    game.apply(robots[game.turn](game.view(game.turn), rng))
show(moves=[str(move) for _, move in game.view(0).history], scores=game.scores())
view = koltsina.position(hand="7H 2S", table="3C 4D", seat=1)
show(hand_sizes=view.hand_sizes, legal=koltsina.Move("7H", "3C 4D") in view.moves)
