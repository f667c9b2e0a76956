"""Handles Ctrl-C, Ctrl-Z, requests to stop, and a time limit on a block of code."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

if sys.platform != "win32":
    import termios

_TICK = 0.05  # seconds
_resumed = 0.0
_deadline = math.inf  # of an `alarm` that has no signal
T = TypeVar("T")


def let_others_in() -> None:
    """Call this now and then in a compiled loop, so that Ctrl-C and other threads get their turn.

    Python sees to both whenever a plain function starts, so this one needs no body.
    """


def interrupt_typing() -> None:
    """From another thread, make the main one leave `input` as Ctrl-C would."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def note_resuming() -> None:
    """From now on, `last_resumed` tells when this process last went on after being suspended."""
    if sys.platform != "win32":
        signal.signal(signal.SIGCONT, _on_resuming)


def _on_resuming(*_: object) -> None:
    global _resumed
    _resumed = time.monotonic()


def last_resumed() -> float:
    return _resumed


def exit_when_asked() -> None:
    """Make SIGTERM and SIGHUP an ordinary exit, which cleans up; but leave `nohup` working."""
    for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


@contextmanager
def surviving_ctrl_z(redraw: Callable[[], None]) -> Iterator[None]:
    """Python's readline does not set the terminal up again after `fg`, so this does."""
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():

        def suspend(*_: object) -> None:
            editing = termios.tcgetattr(0)
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, suspend)
            termios.tcsetattr(0, termios.TCSANOW, editing)
            redraw()

        before = signal.signal(signal.SIGTSTP, suspend)
        try:
            yield
        finally:
            signal.signal(signal.SIGTSTP, before)
    else:
        yield


class TimeUp(BaseException):
    """The time is up. This is no TimeoutError, which any handler of OSError would swallow."""


def has_deadline() -> bool:
    return _deadline < math.inf


def result_of(future: "Future[T]") -> T:
    """Wait in short steps, since on Windows one long wait is deaf to Ctrl-C and to `alarm`."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(timeout=0.1)
        if not future.done() and time.monotonic() > _deadline:
            raise TimeUp
    return future.result()


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Raise TimeUp in a block that takes too long. On Windows, only in `result_of`."""
    global _deadline
    if seconds == math.inf:
        yield
    elif sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        _deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            _deadline = math.inf
    else:
        ticks = iter(range(round(seconds / _TICK)))

        def tick(*_: object) -> None:  # Counting ticks leaves out time spent suspended.
            if next(ticks, None) is None:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise TimeUp

        before = signal.signal(signal.SIGALRM, tick)
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off a first Ctrl-C until the block is over, so that it leaves no half-written row."""
    pressed = False

    def note(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, before)  # A second Ctrl-C is not put off.

    before = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if pressed and before != signal.SIG_IGN:
            raise KeyboardInterrupt
