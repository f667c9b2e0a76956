"""Draws a progress bar on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from cardcli.system import terminal


@contextmanager
def progress(
    length: int, wanted: bool, status: Callable[[], str] | None = None
) -> Iterator[Callable[[int], None]]:
    """Show a bar if it is wanted and stderr is a terminal. Yield the function that advances it."""
    if not (wanted and terminal.takes_escapes(sys.stderr)):
        yield lambda steps: None
        return
    bar = click.progressbar(
        range(length),
        file=sys.stderr,
        show_pos=True,
        show_eta=not status,
        width=20 if status else 36,
        item_show_func=lambda _: status() if status else None,
    )
    terminal.progress_showing.set()
    try:
        bar.render_progress()
        yield bar.update
    finally:
        terminal.progress_showing.clear()
        terminal.emit(terminal.CLEAR_LINE + "\x1b[?25h")  # Click hid the cursor.
