"""What `play` plays: one table, game after game, for as long as the people want."""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from cardcli.coach.history import History
from cardcli.coach.own_results import score_line
from cardcli.coach.text import game_review
from cardcli.engine.prompt import QUIT
from cardcli.engine.referee import Outcome
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.fingerprint import warn_of_written_files
from cardcli.entries.spec import parse_player
from cardcli.errors import Quit
from cardcli.match.backend import Notes
from cardcli.match.fault_log import FaultLog
from cardcli.play.person import Person
from cardcli.play.unfinished import Unfinished, was_left_before
from cardcli.players.bots import BotCache
from cardcli.players.game_loop import play_game
from cardcli.players.player import BotSetup
from cardcli.players.terminal_game import play_at_terminal
from cardcli.records.file import Writer
from cardcli.records.format import game_line, read_game
from cardcli.system import terminal
from cardcli.system.line_input import ask
from cardcli.wording import brief, listed, suggest, wrong_layout

_ANSWERS = {"yes": "y"} | dict.fromkeys(("no", "q", *QUIT), "n")


@dataclass
class Series:
    """The games of `play`, with running totals."""

    first: Unfinished  # the game to start with, which also says how the series ends
    robot: Entry  # takes the seat of a person who runs out of time
    offer: bool = False  # it goes on until the offer of another game is declined
    quiet: bool = False
    casual: bool = False  # a game ends with the person's score so far, and no tables follow
    labels: Mapping[str, str] = field(default_factory=dict)
    record: str = ""

    def __post_init__(self) -> None:
        first = self.first
        self.match = match = first.match
        self.to = first.to
        self.started = time.time()
        self.writer = Writer(self.record, resume=False) if self.record else None
        self.bots = BotCache(BotSetup(match.game, match.setup.bot_time, terminal.quote))
        self.person = Person(match.setup.people_time, match.everyone, first.listing)
        self.log = FaultLog(self.quiet)
        self.keeps_games = bool(match.people) and terminal.is_terminal(sys.stdin)
        self.is_told = bool(match.people) or not self.quiet
        self.totals = Counter(first.totals)
        self.replaced: dict[str, Entry] = {}  # by the name of a person who ran out of time
        self.restarts = first.deal - first.place

    @cached_property
    def history(self) -> History:
        return History()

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
        game = self.first
        is_retry = False
        if self.totals:
            self._tell_totals()
        for number in count(1):
            try:
                outcome = self._play(game, number)
            except (Quit, KeyboardInterrupt):
                self._tell_how_to_go_on(game)
                if self.totals:
                    self._tell_totals()
                raise
            if not is_retry:
                self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
            yield outcome
            is_short = self.offer and (number == 1 or self.casual)
            if self.is_told and match.total > 1 and not is_short:
                self._tell_totals()
            if self.keeps_games and self._people() and self.history.games[-1].can_review:
                self.history.review(self.history.games[-1:])  # while the person reads the result
            if winners := self._series_winners(outcome):
                if self.is_told:
                    terminal.show(f"{listed(winners)} won the series.")
                break
            has_next = game.place < match.total
            answer = self._what_next(has_next) if self.offer else "y" if has_next else "n"
            if answer == "n":
                break
            is_retry = answer == "retry"
            game = self._next_game(game, is_retry)
            if self.offer:
                self.replaced = {}
            elif (game.to or game.games) and self.casual and self._can_review():
                self._pause(game)
        if self.casual and self._can_review() and not self.offer:
            terminal.show("`cardcli review` shows your costliest moves in this game.")

    def _next_game(self, game: Unfinished, is_retry: bool) -> Unfinished:
        place = game.place + (not is_retry)
        deal = game.deal if is_retry else place if self.match.setup.deck else place + self.restarts
        totals = {} if self.offer else dict(self.totals)
        fresh = replace(game, moves=[], file=None, saved=[], helped=is_retry)
        return replace(fresh, place=place, deal=deal, totals=totals)

    def _tell_how_to_go_on(self, game: Unfinished) -> None:
        if self.keeps_games and game.file:
            what = "series" if game.to or game.games else "game"
            terminal.show(f"`cardcli play --continue` goes on with this {what}.")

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
                shown = game.place if game.totals else number  # a series may have been continued
                is_over = play_at_terminal(referee, players, person, shown, faults.add, game.moves)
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
            terminal.show(f"{robot.name} played for {name}, who ran out of time.")
        self.log.count(outcome)
        self.log.tell(faults.take())
        if self.writer:
            self.writer.add_game(referee, number, game.deal)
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
        terminal.show(f"{person.name} ran out of time. The game restarts with {name} in that seat.")

    def _keep(self, game: Unfinished) -> None:
        """Among the person's own games. The saved game stays if this one cannot be written."""
        match = self.match
        helped = game.helped or bool(self.replaced) or was_left_before(game)
        header = match.header()._replace(helped=helped)
        if not self._people():
            return
        if self.history.keep(header, game_line(self.referee, 1, game.deal)):
            game.delete()
        else:
            game.close()
        if self.casual:
            terminal.show(score_line(self.history))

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
        terminal.show(f"Totals: {totals}." + (f" First to {to} wins." if to else ""))

    def _can_review(self) -> bool:
        return bool(self._people()) and self.match.game.has_review

    def _what_next(self, has_next: bool) -> str:
        """`y`, `n` or `retry`."""
        review = "`review` to see your costliest moves, or " if self._can_review() else ""
        terminal.show(f"Type {review}`retry` for the same cards.")
        while (answer := self._ask("Another game? [y/N] ", "n", "retry")) == "y" and not has_next:
            terminal.show("The deck has no more packs. Type `retry` or `n`.")
        return answer

    def _pause(self, coming: Unfinished) -> None:
        """Between the games of a series. The coming one is saved, so that the totals are kept."""
        if self.person.saves:
            coming.save()
        terminal.show("Type `review` to see your costliest moves.")
        if self._ask("Next game? [Y/n] ", "y") == "n":
            self._tell_how_to_go_on(coming)
            raise Quit

    def _ask(self, question: str, default: str, *more: str) -> str:
        """`y`, `n` or one of `more`. Meanwhile it shows the review, if that is asked for."""
        known = ["yes", "no", *more, *(["review"] if self._can_review() else [])]
        while True:
            try:
                typed = ask(question).strip().lower()
            except Quit:
                return "n"
            word = _ANSWERS.get(first := (typed.split() or [default])[0], first)
            if word in ("y", "n", *more):
                return word
            if word == "review" and word in known:
                game = read_game(game_line(self.referee, 1, 1), self.match.header(), "")
                terminal.show(game_review(self.match.game, game, self._people(), self.labels))
            else:
                fix = suggest(word, known)
                fix += "" if fix.endswith("?") else "."
                terminal.show(f"`{brief(typed)}` is no answer here; {fix} {wrong_layout(typed)}")
