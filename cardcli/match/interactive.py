"""Games refereed in this process: with people or functions, to be watched, or to debug."""

import math
import sys
import time
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence

from cardcli.engine.game import BankingGame, State
from cardcli.engine.referee import Referee
from cardcli.entries.entry import BUILT_IN, FUNCTION, HUMAN
from cardcli.match.note_taker import NoteTaker
from cardcli.match.playing import Backend, Batch
from cardcli.match.schedule import Lineup, Match
from cardcli.players.bots import BotCache
from cardcli.players.keyboard import Keyboard
from cardcli.players.player import Delegate, Player
from cardcli.process.child import Launcher
from cardcli.system import terminal

_PAUSE = 0.2  # seconds between the pairs of a banking game


class Interactive(NoteTaker, Backend):
    """Plays one game at a time. A game with a person is told as it goes."""

    def __init__(
        self,
        match: Match,
        debug: bool = False,
        tell_all: bool = False,
        labels: Mapping[str, str] | None = None,
        notes: bool = False,
    ) -> None:
        """With `notes`, what bots print is handed on with the game, and not shown at once."""
        super().__init__(Launcher())
        self.labels, self.has_people = labels or {}, bool(match.people)
        terminal.names.update(word for entry in match.everyone for word in entry.name.split())
        self.tell_all, setup = tell_all, match.setup
        bot_time, people_time = (math.inf,) * 2 if debug else (setup.bot_time, setup.people_time)
        on_print = self.note if notes else terminal.quote
        here, time_here = (BUILT_IN, FUNCTION), bot_time if match.functions else math.inf
        self.bots = BotCache(
            match.game, bot_time, on_print, self.launcher, here, time_here, debug=debug
        )
        self.keyboard = Keyboard(people_time, match.people)

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        for number in numbers:
            deal, lineup = match.seating(number)
            referee = match.referee(number, deal, lineup)
            yield self.play_one(referee, lineup, (number, deal), recorded, retired=match.retired)

    def play_one(
        self,
        referee: Referee,
        lineup: Lineup,
        numbers: tuple[int, int],
        recorded: bool,
        made: Sequence[str] = (),
        retired: Collection[str] = (),
    ) -> Batch:
        """`numbers` are the game's and its deal's. It goes on after the moves already `made`."""
        keyboard, batch = self.keyboard, Batch()
        self.batch, self.number = batch, numbers[0]
        bots = iter(self.bots.players([each for each in lineup if each.kind != HUMAN], retired))
        players: list[Player] = [keyboard if each.kind == HUMAN else next(bots) for each in lineup]
        people = [seat for seat, player in enumerate(players) if player is keyboard]
        keyboard.sit(referee)
        if people or self.tell_all:
            terminal.say(f"\nGame {numbers[0]}: {', '.join(referee.labels)}.")
            referee.audience = _Screen(referee, people, self.has_people, len(made))
        if made:
            players = [_CatchingUp(player, player is keyboard, tuple(made)) for player in players]
        batch.play(referee, players, *numbers, recorded)
        if referee.audience:
            verdict = batch.outcomes[0]._replace(players=tuple(referee.labels)).verdict()
            terminal.show(f"\n{referee.display.result()}\n{verdict}\n")
        return batch


class _CatchingUp(Delegate):
    """Makes the moves that were made before, and then leaves the game to the player."""

    def __init__(self, player: Player, is_person: bool, made: Sequence[str]) -> None:
        self.player, self.is_person, self.made = player, is_person, made

    def choose(self, state: State, seat: int) -> object:
        if len(state.log) >= len(self.made):
            return self.player.choose(state, seat)
        if not self.is_person:  # so that its `rng` is where it was
            self.player.choose(state, seat)
        return self.made[len(state.log)]


class _Screen:
    """The terminal as a game's audience. A person who plays sees the table at each turn anyway."""

    def __init__(self, referee: Referee, people: list[int], had_people: bool, made: int) -> None:
        self.referee, self.people, self.observing, self.made = referee, people, not had_people, made
        self.is_watched = self.observing  # or a person has moved in this round
        self.gone = had_people and not people
        referee.display.width = terminal.width()
        if self.observing:
            terminal.show(f"{referee.display.table(None)}\n")

    def tell(self, text: str) -> None:
        referee = self.referee
        if self.gone or (len(referee.state.log) <= self.made and self.made):
            return
        # Once the people are out, the rest of the game would only bury the notice.
        self.gone = bool(self.people) and all(referee.faults[seat] for seat in self.people)
        lines = text.split("\n")
        self.is_watched |= 0 in self.people or any(
            by in self.people for by, _ in referee.state.log[-1:]
        )
        slowly = (
            self.is_watched
            and isinstance(referee.game, BankingGame)
            and terminal.is_terminal(sys.stderr)
        )
        for place, line in enumerate(lines):
            time.sleep(min(_PAUSE, 8 * _PAUSE / len(lines)) if slowly and place > 1 else 0)
            terminal.show(line)

    def new_round(self) -> None:
        self.is_watched = self.observing
        if self.observing:
            terminal.show(f"\n{self.referee.display.table(None)}\n")
