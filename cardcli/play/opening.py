"""What `play` says before the first game."""

from collections.abc import Mapping

from cardcli.engine.game import BankingGame
from cardcli.entries.entry import BUILT_IN, HUMAN
from cardcli.match.schedule import Match
from cardcli.system import terminal
from cardcli.wording import counted, listed


def opening(match: Match, labels: Mapping[str, str]) -> str:
    game = match.game
    seats = match.setup.seats
    people = [entry.name for entry in match.everyone if entry.kind == HUMAN]
    robots = [entry for entry in match.everyone if entry.kind != HUMAN]
    names = [labels.get(robot.name, robot.name) for robot in robots]
    who = [*people, f"{counted(len(robots), 'robot')} ({', '.join(names)})"] if robots else people
    first = f"{game.name.title()}: {listed(who)}."
    stems = {robot.stem if robot.kind == BUILT_IN else "" for robot in robots}
    if level := next((level for level, stem in game.levels.items() if stems == {stem}), None):
        others = " or ".join(each for each in game.levels if each != level)
        first += f" The level is {level}; use --level {others} to change it."
    elif labels:
        first += f" They play as {robots[-1].stem}."
    how = ["--robot PLAYER for other robots", "--players N for another table"]
    if match.croupier:
        how[0] = "--humans N for more people"
        how += [] if match.croupier.kind == HUMAN else ["--croupier human to hold the bank"]
    elif robots:
        how.insert(0, f"--humans {seats} for {seats} people")
    lines = [
        first,
        f"Use {', '.join(how)}.",
        f"House rules: {game.rules}. Change one with --rule KEY=VALUE.",
    ]
    if people:
        lines.append("")
        if isinstance(game, BankingGame) and match.croupier and match.croupier.kind == HUMAN:
            lines.append(game.how_to_bank())
        if any(entry.kind == HUMAN for entry in match.entries):
            lines.append(game.how_to_play(short=True))
        lines.append("Type `rules`, `help` or `hint` at any move.")
    return "\n".join(map(terminal.filled, lines))
