"""Uses what this release added to the public API, and prints a line of JSON for each answer."""

import json
from random import Random

import cardcli
from cardcli.games import koltsina
from cardcli.pettingzoo import action, solo


def show(**answers):
    print(json.dumps(answers))


game = koltsina.new_game(seed=5)
view = game.view(0)
show(actions={str(move): action(move) for move in view.moves}, move_time=cardcli.move_time())
for policy in "random", "greedy":
    show(policy=policy, scores=game.playout(Random(1), policy))

learner, over = solo("koltsina", "greedy"), False
seen, info = learner.reset(seed=3)
while not over:
    chosen = int(info["action_mask"].nonzero()[0][-1])
    seen, reward, over, _, info = learner.step(chosen)
    show(action=chosen, reward=reward, total=int(seen.sum()))

for old in cardcli.read_record("marks.jsonl"):
    show(number=old.number, players=old.players, scores=old.scores, faults=old.faults)
