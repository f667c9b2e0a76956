"""What `play` plays: one table, game after game, for as long as the people want."""

import sys
from collections import Counter
from collections.abc import Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cardcli.engine.game import BankingGame
from cardcli.engine.referee import Outcome
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.spec import parse_player
from cardcli.errors import Quit
from cardcli.games.koltsina.game import Koltsina
from cardcli.match.interactive import Interactive
from cardcli.match.playing import Batch
from cardcli.match.schedule import Lineup, Match
from cardcli.play.home import PastGames
from cardcli.play.tutor import warning_about
from cardcli.play.unfinished import Unfinished
from cardcli.records.format import game_line, read_game
from cardcli.review.text import game_review
from cardcli.system import terminal
from cardcli.system.line_input import ask
from cardcli.wording import counted, listed


@dataclass(frozen=True)
class SeriesOptions:
    """When a series ends, and what the people get besides the game."""

    robot: Entry  # takes the seat of a person who runs out of time
    to: int | None = None  # it ends when one side alone has these points
    offer: bool = False  # or when the offer of another game is declined
    quiet: bool = False
    tutor: bool = False
    casual: bool = False  # a game ends with the person's score so far, and no tables follow
    labels: Mapping[str, str] = field(default_factory=dict)


class _TimedOut(Exception):
    """A person ran out of time, in the seat that is its argument."""


class _Undone(Exception):
    """A person takes back their last move."""


class Series(Interactive):
    """The games of `play`, with running totals. It is also the keyboard's Helper."""

    def __init__(self, match: Match, options: SeriesOptions, left: Unfinished | None) -> None:
        """It starts with the game that was `left`, if there is one."""
        super().__init__(match, tell_all=not options.quiet, labels=options.labels)
        self.options, self.left, self.keyboard.helper = options, left, self
        self.keeps_games = bool(match.people) and terminal.is_terminal(sys.stdin)
        self.past, self.totals = PastGames(), Counter[str]()
        self.replaced: dict[str, Entry] = {}  # by the name of a person who ran out of time
        self.restarts = left.deal - left.place if left else 0
        self.game: Unfinished  # the one being played

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        place, retry = self.left.place - 1 if self.left else 0, False
        told = self.tell_all or match.people
        for number in numbers:
            place += not retry
            if place > match.total:
                return
            deal = self.game.deal if retry else place + (0 if match.setup.deck else self.restarts)
            self.game = self.left or Unfinished(
                match, place, deal, helped=retry, tutor=self.options.tutor
            )
            self.left = None
            try:
                batch = self._until_finished(number, recorded)
            except (Quit, KeyboardInterrupt):
                self._tell_how_to_continue()
                if self.totals:
                    self._tell_totals()
                raise
            outcome = batch.outcomes[0]
            if not retry:
                self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
            self._keep(match)
            for person, robot in self.replaced.items():
                terminal.say(f"{robot.name} played for {person}, who ran out of time.")
            yield batch
            if (
                told
                and count > 1
                and not (self.options.offer and (number == 1 or self.options.casual))
            ):
                self._tell_totals()
            if winners := self._series_winners(outcome):
                if told:
                    terminal.say(f"{listed(winners)} won the series.")
                return
            if self.options.offer:
                if (answer := self._what_next(match)) not in ("y", "yes", "retry"):
                    return
                retry, self.replaced = answer == "retry", {}

    def _until_finished(self, number: int, recorded: bool) -> Batch:
        game, match = self.game, self.game.match
        while True:
            self.lineup: Lineup = tuple(
                self.replaced.get(entry.name, entry) for entry in match.seating(game.place)[1]
            )
            referee = match.referee(game.place, game.deal, self.lineup, self.labels)
            try:
                return self.play_one(
                    referee, self.lineup, (number, game.deal), recorded, game.moves
                )
            except _Undone:
                terminal.say("Your last move is taken back.")
            except _TimedOut as late:
                self._replace_with_robot(match, self.lineup[late.args[0]])
                game.delete()
                game.moves = []
                game.deal += not match.setup.deck  # cards that were seen are not dealt again

    def _replace_with_robot(self, match: Match, person: Entry) -> None:
        """A robot takes the seat of a person who ran out of time (T9)."""
        robot = self.options.robot
        if person.croupier and isinstance(match.game, BankingGame):
            robot = parse_player(match.game.house, match.game, croupier=True)
        taken = [entry.name for entry in (*match.everyone, *self.replaced.values())]
        (self.replaced[person.name],) = with_names([replace(robot, name="")], taken)
        self.restarts += 1
        name = self.replaced[person.name].name
        terminal.say(f"{person.name} ran out of time. The game restarts with {name} in that seat.")

    # The keyboard's Helper

    def turn_begins(self) -> None:
        moves = [str(move) for _, move in self.keyboard.referee.state.log]
        if self.keeps_games and self.game.can_be_saved() and not self.replaced:
            self.game.save(moves)
        else:
            self.game.moves = moves

    def timed_out(self, seat: int) -> None:
        raise _TimedOut(seat)

    def hinted(self) -> None:
        self.game.helped = True
        self.turn_begins()

    def undo(self, seat: int) -> str:
        own = [place for place, (by, _) in enumerate(self.keyboard.referee.state.log) if by == seat]
        if self.game.match.people > 1 or not self.game.can_be_saved():
            return "`undo` works only when all the other players are built-ins."
        if not own:
            return "You have made no move yet."
        self.game.helped, self.game.moves = True, self.game.moves[: own[-1]]
        raise _Undone

    def warning(self, seat: int, move: str) -> str:
        view = self.keyboard.referee.state.view(seat)
        if warning := warning_about(view, move) if self.options.tutor else "":
            self.hinted()
        return warning

    # Between games

    def _keep(self, match: Match) -> None:
        if not self.keeps_games:
            return
        people = [entry.name for entry in self.lineup if entry.kind == HUMAN]
        header = match.header()._replace(helped=self.game.helped or bool(self.replaced))
        if people:
            self.past.keep(header, game_line(self.keyboard.referee, 1, self.game.deal))
        self.game.delete()
        if people and self.options.casual:
            person = next(entry for entry in match.everyone if entry.kind == HUMAN)
            results = self.past.results(header, person.name)
            line = f"{_versus(match, person)}: {results['win']}–{results['loss']}"
            line += f", with {counted(results['draw'], 'draw')}" if results["draw"] else ""
            terminal.say(
                f"{line} (this game had help, so it does not count)" if header.helped else line
            )

    def _series_winners(self, outcome: Outcome) -> list[str]:
        best = max(self.totals[name] for name in outcome.players)
        sides = zip(outcome.players, outcome.sides, strict=True)
        leaders = {side for name, side in sides if self.totals[name] == best}
        if self.options.to is None or best < self.options.to or len(leaders) > 1:
            return []
        return [self.labels.get(name, name) for name, total in self.totals.items() if total == best]

    def _tell_totals(self) -> None:
        best_first, to = self.totals.most_common(), self.options.to
        totals = ", ".join(f"{self.labels.get(name, name)} {total:,}" for name, total in best_first)
        terminal.say(f"Totals: {totals}." + (f" First to {to} wins." if to else ""))

    def _tell_how_to_continue(self) -> None:
        if self.keeps_games and self.game.file:
            terminal.say("`cardcli play --continue` goes on with this game.")

    def _what_next(self, match: Match) -> str:
        people = [entry.name for entry in self.lineup if entry.kind == HUMAN]
        can_review = people and isinstance(match.game, Koltsina)
        review = "`review` to see your costliest moves, or " if can_review else ""
        terminal.say(terminal.filled(f"Type {review}`retry` for the same cards."))
        with suppress(Quit):
            while (answer := ask("Another game? [y/N] ").strip().lower()) == "review":
                game = read_game(game_line(self.keyboard.referee, 1, 1), match.header(), "")
                if can_review:
                    terminal.show(
                        game_review(match.game, game, people, terminal.width(), self.labels)
                    )
                else:
                    terminal.say("Only your own games of Koltsina have a review.")
            return answer.partition(" ")[0]
        return "n"


def _versus(match: Match, person: Entry) -> str:
    others = [each for each in match.everyone if each is not person]
    names = Counter(each.name if each.kind == HUMAN else each.stem + each.label for each in others)
    against = listed([name if count == 1 else f"{count} x {name}" for name, count in names.items()])
    return f"{person.name} {'in teams with' if match.setup.teams else 'against'} {against}"
