"""Hints and reviews are worked out in other processes, so that no table is held up."""

import asyncio
from collections.abc import Callable
from typing import IO, TypeVar, cast

from cardcli.errors import RunFailed
from cardcli.process.commands import Module
from cardcli.process.pool import Pool, serve

T = TypeVar("T")


class Adviser:
    """An Adviser answers one question at a time, in the order that they were asked."""

    def __init__(self, what: str) -> None:
        self.what = what  # such as "hint"
        self.pool = Pool(Module(__name__), None, 1)

    def ask(self, function: Callable[..., T], *arguments: object) -> "asyncio.Future[T | str]":
        """The future holds what `function` returns, or else words that say there is no answer."""

        def answer() -> T | str:
            try:
                return cast(T, self.pool.call("run", function, arguments).value)
            except RunFailed:
                return f"There is no {self.what} just now."

        return asyncio.wrap_future(self.pool.submit(answer))

    def close(self) -> None:
        self.pool.close()


class _Worker:
    def run(self, function: Callable[..., T], arguments: tuple[object, ...]) -> T:
        return function(*arguments)

    def close(self) -> None:
        """It has nothing to end."""


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    serve(requests, replies, lambda setup: _Worker())
