"""The process of an isolated strategy. It is told what a program is told, and no more."""

import json
from random import Random

from cardcli import games, system
from cardcli.engine import not_a_move
from cardcli.errors import Fault
from cardcli.players.entry import Entry
from cardcli.players.strategy import Strategy
from cardcli.players.watch import Watch


def main() -> None:
    requests, replies = system.private_pipes()
    entry = Entry(**json.loads(requests.readline()))
    for line in requests:
        message = json.loads(line.decode())
        kind, prefix, reply = message["type"], "", ""
        try:
            if kind == "hello":
                game = games.find(message["game"])
                strategy = Strategy(entry, game, None, lambda name, text: None, Watch())
                strategy.prepare()
                reply = "ready"
            elif kind == "start":
                rules = game.rules(**message["rules"])
                strategy.start(message["seat"], message["seats"], rules, message["seed"])
            elif kind == "hint":
                reply = json.dumps(game.hint(game.decode(message["view"], rules), Random(0)))
            elif kind == "move":
                prefix = f"{message['id']} "
                answer = strategy.choose(game.decode(message["view"], rules))
                if not isinstance(answer, (game.move, str)):
                    raise not_a_move(answer)
                reply = " ".join(str(answer).split()).replace("!", "?")
        except Fault as fault:
            reply = "!" + json.dumps([fault.kind, fault.cause, fault.trace[-8000:]])
        if prefix or reply:
            replies.write(f"{prefix}{reply}\n".encode(errors="replace"))
            replies.flush()
