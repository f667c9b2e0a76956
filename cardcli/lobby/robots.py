"""Robots think in other processes, each awaited by a thread, so that nobody is held up."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from cardcli.engine.game import State
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import Entry
from cardcli.errors import Fault, RunFailed
from cardcli.players.bots import BotCache
from cardcli.players.player import Bot, BotSetup
from cardcli.process.child import Launcher
from cardcli.system import terminal


class Robots:
    """These are the robots of one table. One thread does things in the order they were asked."""

    def __init__(self, setup: TableSetup, launcher: Launcher) -> None:
        bot_setup = BotSetup(setup.game, setup.bot_time, terminal.quote, here=())
        self.cache = BotCache(bot_setup, launcher)
        self.thread = ThreadPoolExecutor(1)
        self.bots: dict[int, Bot] = {}
        self.in_use = False
        self.starting: Future[None] = Future()

    def start(self, entries: Mapping[int, Entry], seeds: Sequence[str]) -> None:
        """Seat `entries`, which are by seat. With none, stop the robots' processes."""

        def seat_them() -> None:
            if not entries:
                self.cache.close()
            self.bots = {}
            for seat, bot in zip(entries, self.cache.seat(list(entries.values())), strict=True):
                bot.start(seat, len(seeds), seeds[seat])
                self.bots[seat] = bot

        if entries or self.in_use:
            self.starting.cancel()  # if it is still waiting, its game has been abandoned
            self.starting = self.thread.submit(seat_them)
        self.in_use = bool(entries)

    def choose(self, state: State, seat: int) -> "asyncio.Future[object]":
        """The future holds an answer or a Fault; or None, if it is the server that is at fault."""

        def think() -> object:
            if seat not in self.bots:
                return None
            try:
                return self.bots[seat].choose(state, seat)
            except Fault as fault:
                return fault
            except RunFailed:
                return None

        return asyncio.wrap_future(self.thread.submit(think))

    def dismiss(self, seat: int) -> None:
        self.thread.submit(lambda: self.bots[seat].close())

    def end(self, scores: Sequence[int]) -> None:
        def tell_them() -> None:
            for bot in self.bots.values():
                bot.end(scores)

        if self.in_use:
            self.thread.submit(tell_them)

    def close(self) -> None:
        self.thread.shutdown(cancel_futures=True)
        self.cache.close()
