"""Thinking happens in other processes, each awaited by a thread, so that nobody is held up."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from cardcli import terminal
from cardcli.errors import Fault, RunFailed
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.match.schedule import BOT_TIME
from cardcli.players.bot import Bot
from cardcli.players.bot_cache import BotCache
from cardcli.players.entry import HINT, Entry
from cardcli.players.strategy_process import StrategyProcess
from cardcli.process.launcher import Launcher


class Robots:
    """The robots of one table. Its one thread does things in the order that they were asked."""

    def __init__(self, game: Game, launcher: Launcher) -> None:
        self.cache = BotCache(game, BOT_TIME, terminal.quote, launcher, here=())
        self.thread = ThreadPoolExecutor(1)
        self.bots: dict[int, Bot] = {}
        self.in_use = False
        self.seating: Future[None] = Future()

    def start(self, entries: Mapping[int, Entry], rules: HouseRules, seeds: Sequence[str]) -> None:
        """`entries` are by seat. With none, the robots' processes are stopped."""

        def seat_them() -> None:
            if not entries:
                self.cache.close()
            self.bots = {}
            for seat, bot in zip(entries, self.cache.seat(list(entries.values())), strict=True):
                bot.start(seat, len(seeds), rules, seeds[seat])
                self.bots[seat] = bot

        if entries or self.in_use:
            self.seating.cancel()  # if it is still waiting, its game has been abandoned
            self.seating = self.thread.submit(seat_them)
        self.in_use = bool(entries)

    def choose(self, view: Any) -> "asyncio.Future[Any]":
        """The future holds an answer or a Fault; or None, if it is the server that is at fault."""

        def think() -> Any:
            try:
                return self.bots[view.seat].choose(view) if view.seat in self.bots else None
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


class Coach:
    """Gives the hints of every table, one at a time."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher, self.thread = launcher, ThreadPoolExecutor(1)
        self.hosts: dict[Game, StrategyProcess] = {}

    def hint(self, game: Game, view: Any) -> "asyncio.Future[str]":
        if game not in self.hosts:
            entry = Entry(HINT, HINT, HINT)
            self.hosts[game] = StrategyProcess(entry, game, 30, terminal.quote, self.launcher)

        def think() -> str:
            try:
                self.hosts[game].start(view.seat, 0, view.rules, "0")
                return self.hosts[game].choose(view)
            except (Fault, RunFailed):
                self.hosts[game].close()
                return "No hint can be had just now."

        return asyncio.wrap_future(self.thread.submit(think))

    def close(self) -> None:
        self.thread.shutdown(cancel_futures=True)
        for host in self.hosts.values():
            host.close()
