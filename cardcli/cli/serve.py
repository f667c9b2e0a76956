import asyncio
import os
from pathlib import Path

import click

from cardcli.cli import options as shared
from cardcli.engine.seeds import new_seed
from cardcli.errors import BadInput
from cardcli.lobby.config import read_tables
from cardcli.lobby.hosting import serve_and_join
from cardcli.lobby.protocol import HOST, PASSWORD_VARIABLE, PORT
from cardcli.lobby.server import Server
from cardcli.settings.keys import Given, settings_from
from cardcli.system import terminal


@click.command("serve")
@click.option(
    "--host",
    metavar="HOST",
    default=HOST,
    help=f"The address to listen on (default: {HOST}, this machine only). 0.0.0.0 lets others in.",
)
@click.option(
    "--port",
    metavar="PORT",
    type=shared.Whole(0, 65535),
    help=f"The port to listen on; 0 picks a free one (default: {PORT}).",
)
@click.option(
    "--tables",
    metavar="FILE",
    type=shared.PATH,
    help="A YAML file of tables, in place of the usual ones.",
)
@click.option(
    "--robot",
    metavar="PLAYER",
    shell_complete=shared.player_names,
    help="The bot for Koltsina's empty seats (default: expert).",
)
@click.option(
    "--record", metavar="FOLDER", type=shared.PATH, help="Save each table's games in this folder."
)
@click.option(
    "--password",
    is_flag=True,
    help=f"Type a password that guests must give; or set {PASSWORD_VARIABLE}.",
)
@click.option("--join", is_flag=True, help="Play too, and get an invitation to send to friends.")
@click.option("--name", metavar="NAME", help="With --join: what the others call you.")
@shared.settings_for(
    "serve",
    move_time="Limit for a move, such as 30s or off (default: 60s for people, 5s for bots).",
)
def command(
    host: str,
    port: int | None,
    tables: str | None,
    robot: str | None,
    record: str | None,
    password: bool,
    join: bool,
    name: str | None,
    given: Given,
) -> None:
    """Open a lobby, where people play together over a network. Ctrl-C closes it.

    People come in with `cardcli join`, or with `nc`.

    \b
    Examples:
      cardcli serve --join
      cardcli serve --host 0.0.0.0 --password --record games
    """
    if name and not join:
        raise BadInput("--name is for a host who plays too; add --join")
    # Taken out, so that no robot inherits it.
    secret = os.environ.pop(PASSWORD_VARIABLE, "").strip()
    seed = settings_from(given).seed or new_seed()
    configs = read_tables(tables, given, robot)
    if password:
        secret = _asked_password()
    folder = None if record is None else _made_folder(record)
    server = Server(configs, seed, folder, secret)
    try:
        if join:
            serve_and_join(server, host, port, name)
        else:
            asyncio.run(server.serve(host, PORT if port is None else port))
    finally:
        if "seed" not in given and any(table.deals for table in server.tables):
            terminal.say(f"Seed: {seed}")


def _made_folder(path: str) -> Path:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"--record takes a folder here, and {path}: {error.strerror}") from None
    return Path(path)


def _asked_password() -> str:
    try:
        return str(click.prompt("Password", hide_input=True, err=True)).strip()
    except click.Abort as abort:  # Click makes one thing of Ctrl-C and the end of input
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise BadInput(f"no password was typed; type one, or set {PASSWORD_VARIABLE}") from None
