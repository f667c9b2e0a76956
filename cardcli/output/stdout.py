"""Printing a command's result on stdout: a text, a file or one whole table."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from typing import TextIO

from cardcli.errors import BadInput
from cardcli.output import screen
from cardcli.output.formats import Row, Style, rounded, write_table
from cardcli.system import terminal
from cardcli.wording import printable


@cache
def results_stream() -> TextIO:
    """Return stdout, for results alone. From now on, whatever else is printed goes to stderr.

    That covers a bot under --debug, and lets a person edit lines while stdout is a file.
    """
    if sys.stdout is None:
        raise BadInput("stdout is closed; send it to a file, or to the null device")
    sys.stdout.flush()
    encoding = sys.stdout.encoding if terminal.is_terminal(sys.stdout) else "utf-8"
    stream = open(os.dup(1), "w", encoding=encoding, errors="backslashreplace", newline="\n")  # noqa: SIM115
    os.dup2(2, 1)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    return stream


def open_results(style: Style) -> TextIO:
    """Return the stream for a table, after a byte order mark if one is asked for."""
    out = results_stream()
    if style.bom and not terminal.is_terminal(out):
        out.write("\ufeff")
    return out


def is_on_screen(style: Style) -> bool:
    """Say whether tables are laid out for a person at a terminal, and not for a program."""
    return style.format == "table" and terminal.is_terminal(results_stream())


def print_text(text: str, signs: bool = False) -> None:
    """Print a result that is prose. With `signs`, a terminal shows suits as signs."""
    out = results_stream()
    print(terminal.with_cards(terminal.fit(text, out), out, signs), file=out, flush=True)


def print_bytes(data: bytes, encoding: str) -> None:
    """Print a user's file exactly. A terminal gets it as harmless text."""
    out = results_stream()
    if terminal.is_terminal(out):
        lines = data.decode(encoding, "replace").lstrip("\ufeff").splitlines()
        print(*map(printable, lines), sep="\n", file=out, flush=True)
    else:
        out.buffer.write(data)
        out.flush()


def print_table(style: Style, columns: Sequence[str], rows: Sequence[Row]) -> None:
    """Print a command's only table."""
    out = open_results(style)
    if is_on_screen(style):
        print(screen.laid_out(columns, rounded(rows), style.header), file=out, flush=True)
    else:
        write_table(out, style, columns, rows)
