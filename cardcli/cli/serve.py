import asyncio
import os
from pathlib import Path

import click

from cardcli.cli import options as shared
from cardcli.engine.seeds import new_seed
from cardcli.errors import BadInput
from cardcli.lobby.config import read_tables
from cardcli.lobby.protocol import HOST, PASSWORD_VARIABLE, PORT
from cardcli.lobby.server import Server
from cardcli.match.from_file import Overrides
from cardcli.system import terminal


@click.command("serve")
@click.option("--host", metavar="HOST", default=HOST, help=f"Listen here ({HOST}).")
@click.option(
    "--port",
    metavar="PORT",
    default=PORT,
    type=click.IntRange(0, 65535),
    help=f"({PORT}; 0 picks a free one).",
)
@click.option(
    "--tables", metavar="FILE", type=click.Path(), help="Other tables than the usual three."
)
@click.option(
    "--robot", metavar="PLAYER", shell_complete=shared.player_names, help="Who fills a seat."
)
@click.option(
    "--record", metavar="FOLDER", type=click.Path(path_type=Path), help="Keep each table's games."
)
@click.option("--password", is_flag=True, help=f"Ask for one now; or set {PASSWORD_VARIABLE}.")
@shared.gathered("overrides", Overrides, "seed", "rule", "deck", "move_time")
def command(
    host: str,
    port: int,
    tables: str | None,
    robot: str | None,
    record: Path | None,
    password: bool,
    overrides: Overrides,
) -> None:
    """Host shared tables, until Ctrl-C. People come with `cardcli join`, or with `nc`.

    \b
    Examples:
      cardcli serve
      cardcli serve --host 0.0.0.0 --password --record games
    """
    # Taken out, so that no robot inherits it.
    secret = os.environ.pop(PASSWORD_VARIABLE, "").strip()
    seed, configs = overrides.seed or new_seed(), read_tables(tables, overrides, robot)
    if password:
        secret = click.prompt("Password", hide_input=True, err=True).strip()
    if record:
        try:
            record.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(
                f"--record takes a folder here, and {record}: {error.strerror}"
            ) from None
    server = Server(configs, seed, record, secret)
    try:
        asyncio.run(server.serve(host, port))
    finally:
        if not overrides.seed and any(table.deals for table in server.tables):
            terminal.say(f"Seed: {seed}")
