"""These set up positions and prompts without running a command."""

from random import Random

from cardcli import games
from cardcli.cards import PACK
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
from cardcli.games.koltsina import position

TABLES = [(2, None), (4, None), (4, {"teams": True})]
KOLTSINA, SCHTOSS = games.find("koltsina"), games.find("schtoss")


def prompt_at(hand, table, seats=2, **rules):
    view = position(hand, table, seats=seats, rules=rules)
    referee = Referee(
        KOLTSINA(view.rules), ["Me", "Lefty", "Top", "Righty"][:seats], lambda _: PACK
    )
    referee.state = referee.display.state = view.sample(Random(1))
    referee.story.append("the story")
    return Prompt(referee, 0)


def drop_all(state):
    while state.turn is not None:
        state.apply(state.moves()[0])
