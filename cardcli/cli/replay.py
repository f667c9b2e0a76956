import sys
from collections.abc import Iterator

import click

from cardcli import terminal
from cardcli.cli import SAID_NO
from cardcli.engine import Referee
from cardcli.errors import BadInput
from cardcli.files.record import Json, Reader
from cardcli.files.recorded import Discrepancy, Recorded
from cardcli.output.results import print_text
from cardcli.values import counted


@click.command("replay")
@click.argument("record", type=click.Path())
@click.option("--game", "number", metavar="N", type=click.IntRange(1), help="That game alone.")
@click.option("--verify", is_flag=True, help="Check every move and score; exit 3 if one is wrong.")
def command(record: str, number: int | None, verify: bool) -> None:
    """Show recorded games move by move, or audit them.

    \b
    Examples:
      cardcli replay league.jsonl --game 7
      cardcli replay league.jsonl --verify
    """
    reader = Reader(record)
    recorded = Recorded(reader.header, record)
    lines = _only(reader, number) if number else iter(reader)
    if not verify:
        for where, line in lines:
            print_text(_story(recorded, line, where))
        return
    count, expected = 0, number or 1
    try:
        for where, line in lines:
            recorded.verify(line, where)
            if line["game"] != expected:
                raise Discrepancy(
                    f"{where}: game {expected} should be here, not game {line['game']}"
                )
            count, expected = count + 1, line["game"] + 1
    except BadInput as error:
        if number and not isinstance(error, Discrepancy):
            raise
        terminal.say(str(error))
        sys.exit(SAID_NO)
    print_text(f"{counted(count, 'game')} verified: every move is legal and every score holds.")


def _only(reader: Reader, number: int) -> Iterator[tuple[str, Json]]:
    last = 0
    for where, line in reader:
        if (last := line.get("game", last)) == number:
            yield where, line
            return
    raise BadInput(f"{reader.path} has no game {number}; its last is {last}")


def _story(recorded: Recorded, line: Json, where: str) -> str:
    game, told = recorded.game, []

    def watch(referee: Referee, forfeit: int | None) -> None:
        state, names = referee.state, referee.names
        if forfeit is not None:
            told.append(f"{names[forfeit]} forfeited ({referee.faults[forfeit]}).")
        elif told:
            told.append(game.narrate(state, names))
        if not told or (forfeit is None and state.turn is not None and game.is_new_round(state)):
            told.append(game.face_up(state, names))

    referee = recorded.replay(line, where, watch)
    heading = f"Game {line['game']}, deal {line['deal']}: {', '.join(referee.names)}."
    return "\n".join([heading, *told, game.closing(referee.state, referee.names), ""])
