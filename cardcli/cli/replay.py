import sys

import click

from cardcli.cli import SAID_NO
from cardcli.cli import options as shared
from cardcli.match.audit import Audit
from cardcli.output.stdout import print_text
from cardcli.records.file import Reader
from cardcli.records.format import Discrepancy
from cardcli.records.replay import Replay
from cardcli.system import terminal
from cardcli.wording import counted

_INDENT = " " * 5  # as wide as a move's number


@click.command("replay")
@click.argument("record", type=shared.PATH)
@click.option("--game", "number", metavar="N", type=shared.Whole(1), help="Only game number N.")
@click.option(
    "--verify",
    is_flag=True,
    help="Check the cards, seats, moves and scores. The exit code is 3 if one is wrong.",
)
def command(record: str, number: int | None, verify: bool) -> None:
    """Show recorded games move by move, or check them.

    \b
    Examples:
      cardcli replay league.jsonl --game 7
      cardcli replay league.jsonl --verify
    """
    reader = Reader(record)
    if verify:
        _verify(reader, number)
        return
    for game in reader.games(number):
        print_text(_ReplayText(Replay(reader.header.game, game)).told(), signs=True)


def _verify(reader: Reader, number: int | None) -> None:
    record = reader.path
    count = 0
    try:
        audit = Audit(reader.header, record)
        games = [reader.game(number)] if number else reader.as_written()
        for game in games:
            count += 1
            audit.check(game, number or count, alone=bool(number))
        if not count:
            raise Discrepancy(f"{record} holds no game; --resume its run, or restore it")
    except Discrepancy as error:
        terminal.say(str(error))
        sys.exit(SAID_NO)
    if not number:
        warning = audit.unfinished_deal(count)
        if warning:
            terminal.warn(f"{record} {warning}")
    print_text(f"{counted(count, 'game')} verified: every move is legal and every score holds.")


class _ReplayText:
    """A _ReplayText is the audience of a replay. It sees every hand, and writes all down."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.referee = replay.referee
        game = replay.recorded
        seats = []
        for label, name in zip(game.labels, game.players, strict=True):
            seats.append(name if label == name else f"{label} ({name})")
        self.lines = [f"Game {game.number}, deal {game.deal}: {', '.join(seats)}."]
        self.moves = 0
        self.referee.audience = self

    def tell(self, text: str) -> None:
        log = self.referee.state.log
        if len(log) == self.moves:  # No move was made, so this tells of a forfeit.
            cause = self.referee.forfeits[-1].cause
            if cause:
                text += f" Cause: {cause}."
            self.lines.append(_INDENT + text)
            return
        self.moves = len(log)
        first, *rest = text.split("\n")
        seat, _ = log[-1]
        if seat in self.referee.stand_ins:
            first += " (stand-in)"
        self.lines.append(f"{self.moves:3}. {first}")
        self.lines += [_INDENT + line for line in rest]

    def new_round(self) -> None:
        self.lines.append(self.referee.display.face_up())

    def told(self) -> str:
        self.new_round()
        self.replay.finish()
        return "\n".join([*self.lines, self.referee.display.result(), ""])
