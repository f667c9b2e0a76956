"""What `play` plays: one table, game after game, for as long as the people want."""

from collections import Counter
from collections.abc import Generator, Iterable
from dataclasses import replace

from cardcli import terminal
from cardcli.errors import Quit, RunFailed
from cardcli.game import BankingGame
from cardcli.line_input import ask
from cardcli.match.batch import Batch
from cardcli.match.interactive import Interactive
from cardcli.match.schedule import Match
from cardcli.players.entry import Entry
from cardcli.players.names import with_names
from cardcli.players.spec import parse_player
from cardcli.wording import listed


class _TimedOut(Exception):
    """A person ran out of time, in the seat that is its argument."""


def _restart(seat: int) -> None:
    raise _TimedOut(seat)


class Series(Interactive):
    """The games of `play`, with running totals."""

    def __init__(self, match: Match, robot: Entry, to: int | None, offer: bool, quiet: bool):
        """It ends when a side alone has `to` points, or the `offer` of another game is declined."""
        super().__init__(match, tell_all=not quiet)
        self.keyboard.on_timeout = _restart
        self.robot, self.to, self.offer = robot, to, offer
        self.totals: Counter[str] = Counter()
        self.replaced: dict[str, Entry] = {}  # by the name of a person who ran out of time
        self.restarts = 0

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        for number in numbers:
            try:
                batch = self._until_finished(match, number, recorded)
            except Quit:
                if self.totals:
                    self.tell_totals()
                raise
            outcome = batch.outcomes[0]
            self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
            for person, robot in self.replaced.items():
                terminal.say(f"{robot.name} played for {person}, who ran out of time.")
            yield batch
            if (self.tell_all or match.people) and (number > 1 or not self.offer) and count > 1:
                self.tell_totals()
            best = max(self.totals[name] for name in outcome.players)
            sides = zip(outcome.players, outcome.sides, strict=True)
            leaders = {side for name, side in sides if self.totals[name] == best}
            if self.to is not None and best >= self.to and len(leaders) == 1:
                winners = [name for name, total in self.totals.items() if total == best]
                if self.tell_all or match.people:
                    terminal.say(f"{listed(winners)} won the series.")
                return
            if self.offer and not _another():
                return

    def tell_totals(self) -> None:
        totals = ", ".join(f"{name} {total:,}" for name, total in self.totals.most_common())
        terminal.say(f"Totals: {totals}." + (f" First to {self.to} wins." if self.to else ""))

    def _until_finished(self, match: Match, number: int, recorded: bool) -> Batch:
        while True:
            deal, lineup = match.seating(number)
            lineup = tuple(self.replaced.get(entry.name, entry) for entry in lineup)
            deal += (
                0 if match.setup.deck else self.restarts
            )  # cards that were seen are not dealt again
            try:
                return self.play_one(match, number, deal, lineup, recorded)
            except _TimedOut as late:
                self._replace_with_robot(match, lineup[late.args[0]])

    def _replace_with_robot(self, match: Match, person: Entry) -> None:
        """A robot takes the seat of a person who ran out of time (T9)."""
        robot = self.robot
        if person.croupier and isinstance(match.game, BankingGame):
            robot = parse_player(match.game.house, match.game, croupier=True)
        taken = [entry.name for entry in (*match.everyone, *self.replaced.values())]
        (self.replaced[person.name],) = with_names([replace(robot, name="")], taken)
        self.restarts += 1
        name = self.replaced[person.name].name
        terminal.say(f"{person.name} ran out of time. The game restarts with {name} in that seat.")


def _another() -> bool:
    try:
        return ask("Another game? [y/N] ").strip().lower() in ("y", "yes")
    except RunFailed:  # Ctrl-D between games is a plain no
        return False
