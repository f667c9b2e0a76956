"""A terminal on which lines arrive while another is being typed."""

import shutil
import sys
from textwrap import wrap

from cardcli.system import terminal


def above_the_prompt(line: str) -> str:
    """Codes that open a row above what is being typed and put the cursor back, unknown to readline.

    A long line goes on in indented rows, so that no part of it can pass for a line of its own.
    """
    columns = shutil.get_terminal_size().columns
    text = terminal.fit(line)
    rows = [text] if len(text) < columns else wrap(text, columns - 1, subsequent_indent="    ")
    chat = line.startswith("<")
    signs = not line.startswith("Your move")
    make_room = "\x1bD\x1b[A"
    save = "\x1b7"
    insert = "\x1b[L\r"
    restore = "\x1b8\x1b[B"
    return "".join(
        make_room
        + save
        + insert
        + (row if chat else terminal.with_cards(row, sys.stderr, signs))
        + restore
        for row in rows
    )
