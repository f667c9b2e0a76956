import os
from pathlib import Path

import click

from cardcli.cli import options as shared
from cardcli.course.unpack import Unpacked, unpack
from cardcli.errors import BadInput
from cardcli.output.formats import Style
from cardcli.output.stdout import print_table, results_stream
from cardcli.system.text import open_bytes


@click.command("unpack")
@click.argument("export", type=shared.PATH)
@click.argument("folder", type=shared.PATH)
@shared.one_table
def command(export: str, folder: str, style: Style) -> None:
    """Make a folder in FOLDER for each hand-in of a zip from Moodle, Canvas or Blackboard.

    It runs nothing. Run it again with a later export: files that you have edited are kept.

    \b
    Example:
      cardcli unpack export.zip course/class
    """
    results_stream()
    if os.path.isfile(folder) and not os.path.isfile(export):
        raise BadInput(f"{folder} is a file; give the zip first, and then the folder to fill")
    if os.path.isdir(export):
        raise BadInput(f"{export} is a folder; give the zip first, as it was downloaded")
    with open_bytes(export) as file:
        rows = unpack(file, export, Path(folder))
    print_table(style, Unpacked._fields, rows)
