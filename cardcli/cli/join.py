import click

from cardcli.lobby.client import Client
from cardcli.lobby.protocol import HOST, PORT, parse_address
from cardcli.output.stdout import results_stream


@click.command("join")
@click.argument("address", metavar="[HOST:PORT]", default=f"{HOST}:{PORT}")
@click.option("--name", metavar="NAME", help="What the others call you.")
def command(address: str, name: str | None) -> None:
    """Play or watch in a lobby. Without an address, it joins the lobby on this machine.

    \b
    Example:
      cardcli join 192.0.2.7:7452 --name Ada
    """
    results_stream()
    Client(*parse_address(address)).visit(name)
