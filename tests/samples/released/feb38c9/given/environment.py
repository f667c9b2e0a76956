"""Prints what a trained policy relies on: the meaning of each action and of each observed number."""

import json
from hashlib import sha256

from cardcli.pettingzoo import env, move, observe


def show(**answers):
    print(json.dumps(answers))


def places(numbers):
    return numbers.nonzero()[0].tolist()


for seats, rules in (2, None), (4, {"teams": True, "must_capture": True, "scoring_suit": "clubs"}):
    table, everything, rewards = env("koltsina", seats, rules), sha256(), {}
    table.reset(seed=3)
    table.reset()
    for turn, agent in enumerate(table.agent_iter()):
        seen, rewards[agent], over, _, _ = table.last()
        if over:
            table.step(None)
            continue
        view, actions, numbers = table.view(agent), places(seen["action_mask"]), seen["observation"]
        assert observe(view)["observation"].tolist() == numbers.tolist()
        moves = {action: str(move(view, action)) for action in actions}
        everything.update(json.dumps([agent, moves, numbers.tolist()]).encode())
        if turn in (0, 17):
            show(agent=agent, moves=moves, ones=places(numbers[:-1]), stock=int(numbers[-1]))
        table.step(actions[-1] if turn > 5 else actions[0])
    sizes = {key: value.shape for key, value in seen.items()}
    show(sizes=sizes, rewards=rewards, every_turn=everything.hexdigest())
