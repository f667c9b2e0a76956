import sys

import click

from cardcli import terminal
from cardcli.cli import SAID_NO
from cardcli.files.record import Discrepancy
from cardcli.files.record_file import Reader
from cardcli.files.replay import Replay
from cardcli.output.results import print_text
from cardcli.wording import counted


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
    game = reader.header.game
    if not verify:
        for each in [reader.game(number)] if number else reader:
            print_text(_Story(Replay(game, each)).told())
        return
    expected = first = number or 1
    try:
        for each in [reader.game(number)] if number else reader:
            Replay(game, each).verify()
            if each.number != expected:
                raise Discrepancy(
                    f"{each.where}: game {expected} should be here, not game {each.number}"
                )
            expected += 1
    except Discrepancy as error:
        terminal.say(str(error))
        sys.exit(SAID_NO)
    count = counted(expected - first, "game")
    print_text(f"{count} verified: every move is legal and every score holds.")


class _Story:
    """The audience of a replay, who sees every hand."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.display, game = replay, replay.referee.display, replay.recorded
        self.lines = [f"Game {game.number}, deal {game.deal}: {', '.join(game.players)}."]
        replay.referee.audience = self

    def tell(self, text: str) -> None:
        self.lines.append(text)

    def new_round(self) -> None:
        self.lines.append(self.display.face_up())

    def told(self) -> str:
        self.new_round()
        self.replay.finish()
        return "\n".join([*self.lines, self.display.result(), ""])
