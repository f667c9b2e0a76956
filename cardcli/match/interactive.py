"""A match refereed in this process: with people or functions, or to debug."""

import math
from collections.abc import Generator, Iterable
from contextlib import redirect_stderr, redirect_stdout

from cardcli.engine.game import State
from cardcli.entries.entry import BUILT_IN, FUNCTION, Entry
from cardcli.errors import Fault
from cardcli.match.backend import Backend, Batch, Note, Notes
from cardcli.match.schedule import Match
from cardcli.players.bots import BotCache
from cardcli.players.game_loop import play_game
from cardcli.players.keyboard import Keyboard
from cardcli.players.player import Bot, BotSetup, Delegate
from cardcli.players.terminal_game import play_at_terminal
from cardcli.process.child import Printed
from cardcli.system import terminal


class Interactive(Backend):
    """Plays one game at a time. A game with a person is told as it goes."""

    def __init__(self, match: Match, debug: bool, has_logs: bool) -> None:
        self.notes = Notes()
        self.has_logs = has_logs
        bot_time = math.inf if debug else match.setup.bot_time
        self.bots = BotCache(
            BotSetup(
                match.game,
                bot_time,
                self.notes.add if has_logs or match.functions else terminal.quote,
                here=(BUILT_IN, FUNCTION),
                time_here=bot_time if match.functions else math.inf,
                debug=debug,
                restrictions=match.restrictions,
            )
        )
        self.keyboard = Keyboard(math.inf if debug else match.setup.people_time, match.everyone)

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        return self.bots.admit(entry), self.notes.take()

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        for number in numbers:
            self.notes.number = number
            deal, lineup = match.seating(number)
            referee = match.referee(number, deal, lineup)
            players = self.keyboard.beside(self.bots, lineup, match.retired)
            for seat, player in enumerate(players):
                if self.has_logs and isinstance(player, Bot) and player.entry.kind == FUNCTION:
                    players[seat] = _Logged(player)
            if self.keyboard in players:
                play_at_terminal(referee, players, self.keyboard, number, self.notes.add)
            else:
                play_game(referee, players, self.notes.add)
            batch = Batch(notes=self.notes.take())
            batch.add(referee, number, deal, recorded)
            yield batch

    def close(self) -> list[Note]:
        self.notes.take()  # of a game that was cut short
        self.bots.close()
        return self.notes.take()


class _Logged(Delegate):
    """A function whose prints go to its log, as a strategy file's do."""

    player: Bot

    def __init__(self, player: Bot) -> None:
        self.player = player
        self.printed = Printed()
        self.stream = self.printed.as_text()

    def choose(self, state: State, seat: int) -> object:
        try:
            with redirect_stdout(self.stream), redirect_stderr(self.stream):
                return self.player.choose(state, seat)
        finally:
            self.player.pass_on(self.printed)
