"""Plays game after game at one table, for as long as the people want.

The coach is imported only when a game has ended, so that the first one starts sooner.
"""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from cardcli.engine.game import BankingGame, Game
from cardcli.engine.house_rules import changed_rules
from cardcli.engine.prompt import QUIT
from cardcli.engine.referee import Outcome
from cardcli.entries.entry import BUILT_IN, HUMAN, Entry, with_names
from cardcli.entries.fingerprint import warn_of_written_files
from cardcli.entries.spec import parse_player
from cardcli.errors import Quit
from cardcli.match.backend import Notes
from cardcli.match.fault_log import FaultLog
from cardcli.match.schedule import Match
from cardcli.play.person import Person
from cardcli.play.plan import Plan
from cardcli.play.unfinished import Unfinished, was_left_before
from cardcli.players.bots import BotCache
from cardcli.players.game_loop import play_game
from cardcli.players.player import BotSetup
from cardcli.players.terminal_game import play_at_terminal
from cardcli.records.file import Writer
from cardcli.records.format import game_line, read_game
from cardcli.records.labels import robot_labels
from cardcli.settings.keys import Settings
from cardcli.system import terminal
from cardcli.system.line_input import ask
from cardcli.wording import brief, listed, suggest, totals_in_words, wrong_layout

if TYPE_CHECKING:
    from cardcli.coach.history import History

_ANSWERS = {"yes": "y"} | dict.fromkeys(("no", "q", *QUIT), "n")


class Series:
    """A Series plays the games of a plan, and keeps the running totals."""

    def __init__(self, plan: Plan, settings: Settings, on_screen: bool) -> None:
        """`on_screen` says that stdout is a terminal, and that no table or format was asked for."""
        match = plan.first.match
        self.match = match
        self.plan = plan
        self.quiet = settings.quiet
        self.keeps_games = bool(match.people) and terminal.is_terminal(sys.stdin)
        # In casual play, a game ends with the person's score so far, and no tables follow.
        self.is_casual = self.keeps_games and on_screen
        self.is_told = bool(match.people) or not self.quiet
        self.labels = robot_labels(match.header())

        self.started = time.time()
        self.writer = Writer(settings.record, resume=False) if settings.record else None
        self.bots = BotCache(BotSetup(match.game, match.setup.bot_time, terminal.quote))
        self.person = Person(match.setup.people_time, match.everyone, plan.first.listing)
        self.log = FaultLog(self.quiet)

        self.game = plan.first  # the one that is being played
        self.number = 0  # of that game, among those of this command
        self.is_retry = False
        self.is_over = False
        self.totals = Counter(plan.first.totals)
        self.replaced: dict[str, Entry] = {}  # by the name of a person who ran out of time
        self.restarts = plan.first.deal - plan.first.place  # each has used up a deal

    @cached_property
    def history(self) -> "History":
        from cardcli.coach.history import History

        return History()

    def begin(self) -> None:
        """See that the bots load, begin the record, and say who plays."""
        self.bots.require(entry for entry in self.match.everyone if entry.kind != HUMAN)
        if self.writer:
            self.writer.begin(self.match.header())
        if not self.quiet:
            terminal.show(_opening(self.match, self.labels))
            if self.labels and not self.is_casual:
                pairs = [f"{label} is {name}" for name, label in self.labels.items()]
                terminal.show(f"In the results, {listed(pairs)}.")

    def close(self) -> None:
        try:
            self.bots.close()
            warn_of_written_files(self.match.everyone, self.started)
        finally:
            if self.writer:
                self.writer.close()

    def play(self) -> None:
        """Play game after game. Raises Quit if a person stops in the middle of one."""
        while not self.is_over:
            outcome = self._play_next()
            self._after(outcome)

    def outcomes(self) -> Iterator[Outcome]:
        """Play as `play` does, and yield each outcome as soon as its game has ended."""
        while not self.is_over:
            outcome = self._play_next()
            yield outcome
            self._after(outcome)

    def _play_next(self) -> Outcome:
        self.number += 1
        if self.number == 1 and self.totals:  # The series has been continued.
            self._tell_totals()
        try:
            outcome = self._play(self.game, self.number)
        except (Quit, KeyboardInterrupt):
            self._tell_how_to_go_on()
            if self.totals:
                self._tell_totals()
            raise
        if not self.is_retry:
            self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
        return outcome

    def _after(self, outcome: Outcome) -> None:
        """Tell the totals. Then end the series, or make its next game ready."""
        is_open_ended = self.plan.is_open_ended
        stands_alone = is_open_ended and (self.number == 1 or self.is_casual)
        if self.is_told and self.match.total > 1 and not stands_alone:
            self._tell_totals()
        if self.keeps_games and self._people() and self.history.games[-1].can_review:
            self.history.review(self.history.games[-1:])  # The person is reading the result.
        offers_review = self.is_casual and self._can_review() and not is_open_ended
        answer = self._what_next(outcome)
        if answer == "n":
            self.is_over = True
            if offers_review:
                terminal.show("`cardcli review` shows your costliest moves in this game.")
            return
        self.is_retry = answer == "retry"
        self.game = self._next_game()
        if is_open_ended:
            self.replaced = {}
        if offers_review and self.game.is_in_a_series:
            self._pause()

    def _next_game(self) -> Unfinished:
        game = replace(self.game, moves=[], file=None, saved=[], helped=self.is_retry, totals={})
        if not self.plan.is_open_ended:
            game.totals = dict(self.totals)
        if not self.is_retry:
            game.place += 1
            game.deal = game.place
            if not self.match.setup.deck:
                game.deal += self.restarts
        return game

    def _tell_how_to_go_on(self) -> None:
        if self.keeps_games and self.game.file:
            what = "series" if self.game.is_in_a_series else "game"
            terminal.show(f"`cardcli play --continue` goes on with this {what}.")

    def _play(self, game: Unfinished, number: int) -> Outcome:
        """Play one game to its end. After `undo` or a time-out, it is started again."""
        match = self.match
        person = self.person
        person.game = game
        while True:
            _, seated = match.seating(game.place)
            self.lineup = tuple(self.replaced.get(entry.name, entry) for entry in seated)
            referee = match.referee(game.place, game.deal, self.lineup, self.labels)
            players = person.beside(self.bots, self.lineup)
            person.saves = self.keeps_games and game.can_be_saved() and not self.replaced
            person.late_seat = None
            faults = Notes(number)
            if person in players or not self.quiet:
                shown = game.place if game.totals else number  # The series may be a continued one.
                is_over = play_at_terminal(referee, players, person, shown, faults.add, game.moves)
            else:
                is_over = play_game(referee, players, faults.add)
            if is_over:
                break
            if person.late_seat is not None:
                self._replace_with_robot(self.lineup[person.late_seat])
                game.delete()
                game.moves = []
                if not match.setup.deck:
                    game.deal += 1  # Cards that were seen are not dealt again.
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
        robot = self.plan.robot
        if person.croupier:
            robot = parse_player(match.game.house, match.game, croupier=True)
        taken = [entry.name for entry in (*match.everyone, *self.replaced.values())]
        [robot] = with_names([replace(robot, name="")], taken)
        self.replaced[person.name] = robot
        self.restarts += 1
        terminal.show(
            f"{person.name} ran out of time. The game restarts with {robot.name} in that seat."
        )

    def _keep(self, game: Unfinished) -> None:
        """Add the game to the person's history. If that fails, the saved game stays."""
        from cardcli.coach.own_results import score_line

        if not self._people():
            return
        helped = game.helped or bool(self.replaced) or was_left_before(game)
        header = self.match.header()._replace(helped=helped)
        if self.history.keep(header, game_line(self.referee, 1, game.deal)):
            game.delete()
        else:
            game.close()
        if self.is_casual:
            terminal.show(score_line(self.history))

    def _people(self) -> list[str]:
        """Return the names of the people who played the last game."""
        return [entry.name for entry in self.lineup if entry.kind == HUMAN]

    def _series_winners(self, outcome: Outcome) -> list[str]:
        """Return the labels of the one side that leads and has the points, if there is one."""
        to = self.game.to
        best = max(self.totals[name] for name in outcome.players)
        sides = zip(outcome.players, outcome.sides, strict=True)
        leaders = {side for name, side in sides if self.totals[name] == best}
        if to is None or best < to or len(leaders) > 1:
            return []
        return [self.labels.get(name, name) for name, total in self.totals.items() if total == best]

    def _tell_totals(self) -> None:
        text = totals_in_words(
            self._by_label(self.totals), self._by_label(_sides_by_name(self.match))
        )
        if self.game.to:
            text += f" First to {self.game.to} wins."
        terminal.show(text)

    def _by_label(self, by_name: Mapping[str, int]) -> dict[str, int]:
        return {self.labels.get(name, name): value for name, value in by_name.items()}

    def _can_review(self) -> bool:
        return bool(self._people()) and self.match.game.has_review

    def _what_next(self, outcome: Outcome) -> str:
        """Return `y` for another game, `retry` for the same cards, or `n` for the end."""
        winners = self._series_winners(outcome)
        if winners:
            if self.is_told:
                terminal.show(f"{listed(winners)} won the series.")
            return "n"
        has_next = self.game.place < self.match.total
        if not self.plan.is_open_ended:
            return "y" if has_next else "n"
        review = "`review` to see your costliest moves, or " if self._can_review() else ""
        terminal.show(f"Type {review}`retry` for the same cards.")
        while True:
            answer = self._ask("Another game? [y/N] ", "n", "retry")
            if has_next or answer != "y":
                return answer
            terminal.show("The deck has no more packs. Type `retry` or `n`.")

    def _pause(self) -> None:
        """Wait between the games of a series. The coming one is saved, to keep the totals."""
        if self.person.saves:
            self.game.save()
        terminal.show("Type `review` to see your costliest moves.")
        if self._ask("Next game? [Y/n] ", "y") == "n":
            self._tell_how_to_go_on()
            raise Quit

    def _ask(self, question: str, default: str, *more: str) -> str:
        """Return `y`, `n` or one of `more`. Meanwhile, show the review if it is asked for."""
        known = ["yes", "no", *more]
        if self._can_review():
            known += ["review", "more"]
        parts: list[str] = []
        shown = 0
        while True:
            try:
                typed = ask(question).strip().lower()
            except Quit:
                return "n"
            word = (typed or default).split()[0]
            word = _ANSWERS.get(word, word)
            if word in ("y", "n", *more):
                return word
            if word in ("review", "more") and word in known:
                parts = parts or self._review_parts()
                if word == "review":
                    shown = 0
                terminal.show(parts[min(shown, len(parts) - 1)])
                shown += 1
            else:
                fix = suggest(word, known)
                if not fix.endswith("?"):
                    fix += "."
                terminal.show(f"`{brief(typed)}` is no answer here; {fix} {wrong_layout(typed)}")

    def _review_parts(self) -> list[str]:
        from cardcli.coach.text import NO_MORE, review_parts

        recorded = read_game(game_line(self.referee, 1, 1), self.match.header(), "")
        return [*review_parts(self.match.game, recorded, self._people()), NO_MORE]


def _opening(match: Match, labels: Mapping[str, str]) -> str:
    """Return three lines for a newcomer. A fourth tells of any house rules that were changed."""
    game = match.game
    lines = [_who_plays(match, labels)]
    if isinstance(game, BankingGame) and match.croupier and match.croupier.kind == HUMAN:
        lines.append(game.how_to_bank())
    if any(entry.kind == HUMAN for entry in match.entries):
        lines.append(game.how_to_play(short=True))
    changed = changed_rules(game.rules, type(game)().rules, but="teams")
    if changed:  # The first line has told of teams.
        lines.append(f"House rules: {', '.join(changed)}.")
    return "\n".join(lines)


def _who_plays(match: Match, labels: Mapping[str, str]) -> str:
    people = [entry.name for entry in match.everyone if entry.kind == HUMAN]
    robots = [entry for entry in match.everyone if entry.kind != HUMAN]
    who = listed(people + [labels.get(robot.name, robot.name) for robot in robots])
    if match.setup.teams:
        teams = defaultdict(list)
        for name, side in _sides_by_name(match).items():
            teams[side].append(labels.get(name, name))
        who = " against ".join(map(listed, teams.values()))
    level = _level_of(match.game, robots)
    if level and (people or labels):
        who += f" (level {level})"
    elif labels:  # They hide what the robots are.
        who += f" ({robots[-1].stem})"
    line = f"{match.game.name.title()}: {who}."
    if people:
        has_hints = type(match.game).hint is not Game.hint
        line += " Try `help` or `hint`." if has_hints else " Try `help`."
    return line


def _sides_by_name(match: Match) -> dict[str, int]:
    """The seats move round from game to game, but partners stay together."""
    names = [entry.name for entry in match.everyone]
    return dict(zip(names, match.game.sides(len(names)), strict=True))


def _level_of(game: Game, robots: list[Entry]) -> str | None:
    """Return the level at which all the robots play, if they are the built-in of one."""
    if all(robot.kind == BUILT_IN for robot in robots):
        stems = {robot.stem for robot in robots}
        for level, stem in game.levels.items():
            if stems == {stem}:
                return level
    return None
