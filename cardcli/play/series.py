"""What `play` plays: one table, game after game, for as long as the people want."""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cardcli.engine.referee import Outcome
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.fingerprint import warn_of_written_files
from cardcli.entries.spec import parse_player
from cardcli.errors import Quit
from cardcli.match.logs import FaultLog
from cardcli.match.playing import Notes
from cardcli.match.schedule import Match
from cardcli.play.home import PastGames
from cardcli.play.person import Person
from cardcli.play.unfinished import Unfinished
from cardcli.players.bots import BotCache
from cardcli.players.game_loop import play_game
from cardcli.players.terminal_game import play_at_terminal
from cardcli.records.file import Writer
from cardcli.records.format import game_line, read_game
from cardcli.review.text import game_review
from cardcli.system import terminal
from cardcli.system.line_input import ask
from cardcli.wording import counted, listed


@dataclass
class Series:
    """The games of `play`, with running totals."""

    match: Match
    robot: Entry  # takes the seat of a person who runs out of time
    left: Unfinished | None = None  # the game to start with
    to: int | None = None  # it ends when one side alone has these points
    offer: bool = False  # or when the offer of another game is declined
    quiet: bool = False
    tutor: bool = False
    casual: bool = False  # a game ends with the person's score so far, and no tables follow
    labels: Mapping[str, str] = field(default_factory=dict)
    record: str = ""

    def __post_init__(self) -> None:
        match = self.match
        self.started = time.time()
        self.writer = Writer(self.record, resume=False) if self.record else None
        self.bots = BotCache(match.game, match.setup.bot_time, terminal.quote)
        self.person = Person(match.setup.people_time, match.everyone)
        self.log = FaultLog(self.quiet)
        self.keeps_games = bool(match.people) and terminal.is_terminal(sys.stdin)
        self.is_told = bool(match.people) or not self.quiet
        self.past = PastGames()
        self.totals = Counter[str]()
        self.replaced: dict[str, Entry] = {}  # by the name of a person who ran out of time
        self.restarts = self.left.deal - self.left.place if self.left else 0

    def begin(self) -> None:
        self.bots.require(entry for entry in self.match.everyone if entry.kind != HUMAN)
        if self.writer:
            self.writer.begin(self.match.header())

    def close(self) -> None:
        try:
            self.bots.close()
            warn_of_written_files(self.match.everyone, self.started)
        finally:
            if self.writer:
                self.writer.close()

    def outcomes(self) -> Iterator[Outcome]:
        """Play game after game. Raises Quit if a person stops in the middle of one."""
        match = self.match
        game = self.left or self._new_game(place=1)
        is_retry = False
        for number in range(1, match.total + 1):
            try:
                outcome = self._play(game, number)
            except (Quit, KeyboardInterrupt):
                if self.keeps_games and game.file:
                    terminal.say("`cardcli play --continue` goes on with this game.")
                if self.totals:
                    self._tell_totals()
                raise
            if not is_retry:
                self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
            yield outcome
            is_short = self.offer and (number == 1 or self.casual)
            if self.is_told and match.total > 1 and not is_short:
                self._tell_totals()
            if winners := self._series_winners(outcome):
                if self.is_told:
                    terminal.say(f"{listed(winners)} won the series.")
                return
            if self.offer:
                answer = self._what_next()
                if answer not in ("y", "yes", "retry"):
                    return
                is_retry = answer == "retry"
                self.replaced = {}
            if is_retry:
                game = Unfinished(match, game.place, game.deal, helped=True, tutor=self.tutor)
            elif game.place < match.total:
                game = self._new_game(game.place + 1)
            else:
                return

    def _new_game(self, place: int) -> Unfinished:
        deal = place if self.match.setup.deck else place + self.restarts
        return Unfinished(self.match, place, deal, tutor=self.tutor)

    def _play(self, game: Unfinished, number: int) -> Outcome:
        """One game to its end, though `undo` and a time-out start it again."""
        match = self.match
        person = self.person
        person.game = game
        while True:
            seated = match.seating(game.place)[1]
            self.lineup = tuple(self.replaced.get(entry.name, entry) for entry in seated)
            referee = match.referee(game.place, game.deal, self.lineup, self.labels)
            players = person.beside(self.bots, self.lineup)
            person.saves = self.keeps_games and game.can_be_saved() and not self.replaced
            person.late_seat = None
            faults = Notes(number)
            if person in players or not self.quiet:
                is_over = play_at_terminal(referee, players, person, number, faults.add, game.moves)
            else:
                is_over = play_game(referee, players, faults.add)
            if is_over:
                break
            if person.late_seat is not None:
                self._replace_with_robot(self.lineup[person.late_seat])
                game.delete()
                game.moves = []
                game.deal += not match.setup.deck  # cards that were seen are not dealt again
        self.referee = referee
        outcome = referee.outcome(number, game.deal)
        if self.keeps_games:
            self._keep(game)
        for name, robot in self.replaced.items():
            terminal.say(f"{robot.name} played for {name}, who ran out of time.")
        self.log.count(outcome)
        self.log.tell(faults.take())
        if self.writer:
            self.writer.append([game_line(referee, number, game.deal)])
        return outcome

    def _replace_with_robot(self, person: Entry) -> None:
        """A robot takes the seat of a person who ran out of time (T9)."""
        match = self.match
        robot = self.robot
        if person.croupier:
            robot = parse_player(match.game.house, match.game, croupier=True)
        taken = [entry.name for entry in (*match.everyone, *self.replaced.values())]
        (self.replaced[person.name],) = with_names([replace(robot, name="")], taken)
        self.restarts += 1
        name = self.replaced[person.name].name
        terminal.say(f"{person.name} ran out of time. The game restarts with {name} in that seat.")

    def _keep(self, game: Unfinished) -> None:
        """Among the person's own games. The saved game stays if this one cannot be written."""
        match = self.match
        header = match.header()._replace(helped=game.helped or bool(self.replaced))
        if not self._people():
            return
        if self.past.keep(header, game_line(self.referee, 1, game.deal)):
            game.delete()
        else:
            game.close()
        if self.casual:
            person = next(entry for entry in match.everyone if entry.kind == HUMAN)
            results = self.past.results(header, person.name)
            line = f"{_versus(match, person)}: {results['win']}–{results['loss']}"
            line += f", with {counted(results['draw'], 'draw')}" if results["draw"] else ""
            terminal.say(
                f"{line} (this game had help, so it does not count)" if header.helped else line
            )

    def _people(self) -> list[str]:
        """Those who played the last game."""
        return [entry.name for entry in self.lineup if entry.kind == HUMAN]

    def _series_winners(self, outcome: Outcome) -> list[str]:
        best = max(self.totals[name] for name in outcome.players)
        sides = zip(outcome.players, outcome.sides, strict=True)
        leaders = {side for name, side in sides if self.totals[name] == best}
        if self.to is None or best < self.to or len(leaders) > 1:
            return []
        return [self.labels.get(name, name) for name, total in self.totals.items() if total == best]

    def _tell_totals(self) -> None:
        best_first = self.totals.most_common()
        to = self.to
        totals = ", ".join(f"{self.labels.get(name, name)} {total:,}" for name, total in best_first)
        terminal.say(f"Totals: {totals}." + (f" First to {to} wins." if to else ""))

    def _what_next(self) -> str:
        match = self.match
        people = self._people()
        can_review = people and match.game.has_review
        review = "`review` to see your costliest moves, or " if can_review else ""
        terminal.say(terminal.filled(f"Type {review}`retry` for the same cards."))
        with suppress(Quit):
            while (answer := ask("Another game? [y/N] ").strip().lower()) == "review":
                game = read_game(game_line(self.referee, 1, 1), match.header(), "")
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
