"""Aliases for a public page. Each depends only on the seed and the name, so it lasts."""

from collections.abc import Sequence

from cardcli.engine.referee import Outcome
from cardcli.engine.seeds import derive
from cardcli.records.format import Header


def alias(header: Header, name: str) -> str:
    code = derive(header.seed, f"alias {name}")
    return f"bot-{code[:4]}-{code[4:10]}"


class Aliases:
    """For everybody but the references and the built-ins that fill seats."""

    def __init__(self, headers: Sequence[Header]) -> None:
        self.header = headers[0]
        self.public = {each.name for header in headers for each in header.players if each.unranked}
        self.public -= {name for header in headers for name in header.hand_ins}
        self.known: dict[str, str] = {}

    def of(self, name: str) -> str:
        if name not in self.known:
            self.known[name] = name if name in self.public else alias(self.header, name)
        return self.known[name]

    def hiding(self, game: Outcome) -> Outcome:
        """A cause may name a student's file, so it goes too."""
        forfeits = tuple(each._replace(cause=None) for each in game.forfeits)
        return game._replace(players=tuple(map(self.of, game.players)), forfeits=forfeits)
