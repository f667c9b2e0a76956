"""Games refereed in this process: with people, for someone to watch, or to debug a bot."""

import math
from collections.abc import Generator, Iterable

from cardcli import terminal
from cardcli.errors import Fault
from cardcli.match.backend import Backend
from cardcli.match.batch import Batch, Note
from cardcli.match.schedule import Lineup, Match
from cardcli.players.bot_cache import BotCache
from cardcli.players.entry import HUMAN, Entry
from cardcli.players.human import Keyboard
from cardcli.players.player import Player
from cardcli.process.launcher import Launcher
from cardcli.referee import Referee


class Interactive(Backend):
    """Plays one game at a time. A game with a person is told as it goes."""

    def __init__(self, match: Match, debug: bool = False, tell_all: bool = False) -> None:
        self.tell_all, self.launcher, setup = tell_all, Launcher(), match.setup
        bot_time, people_time = (math.inf,) * 2 if debug else (setup.bot_time, setup.people_time)
        self.bots = BotCache(match.game, bot_time, terminal.quote, self.launcher, debug=debug)
        self.keyboard = Keyboard(people_time, match.people)

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        return self.bots.admit(entry), []

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        for number in numbers:
            yield self.play_one(match, number, *match.seating(number), recorded)

    def play_one(
        self, match: Match, number: int, deal: int, lineup: Lineup, recorded: bool
    ) -> Batch:
        referee, keyboard, batch = match.referee(number, deal, lineup), self.keyboard, Batch()
        bots = iter(
            self.bots.players([each for each in lineup if each.kind != HUMAN], match.retired)
        )
        players: list[Player] = [keyboard if each.kind == HUMAN else next(bots) for each in lineup]
        keyboard.sit(referee)
        if keyboard in players or self.tell_all:
            terminal.say(f"\nGame {number}: {', '.join(referee.names)}.")
            referee.audience = _Screen(referee, observing=keyboard not in players)
        batch.play(referee, players, number, deal, recorded)
        if referee.audience:
            terminal.show(f"\n{referee.display.result()}\n{batch.outcomes[0].verdict()}\n")
        return batch

    def close(self) -> list[Note]:
        self.bots.close()
        self.launcher.close()
        return []


class _Screen:
    """The terminal as a game's audience. A person who plays sees the table at each turn anyway."""

    def __init__(self, referee: Referee, observing: bool) -> None:
        self.display, self.observing = referee.display, observing
        if observing:
            terminal.show(f"{self.display.table(None)}\n")

    def tell(self, text: str) -> None:
        terminal.show(text)

    def new_round(self) -> None:
        if self.observing:
            terminal.show(f"\n{self.display.table(None)}\n")
