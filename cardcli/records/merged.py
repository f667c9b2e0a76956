"""Reads several records as one, with no game counted twice and no two bots under one name."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import groupby

from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.records.file import Reader
from cardcli.records.format import Header, RecordedGame, RecordedPlayer
from cardcli.records.replay import outcome_of
from cardcli.system import terminal
from cardcli.wording import counted, numbered


class Merged:
    """Merged has the games of some records. Those with the same cards are read side by side."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.readers = [Reader(path) for path in paths]
        first = self.readers[0]
        self.game = first.header.game
        for reader in self.readers:
            if reader.header.game.name != self.game.name:
                raise BadInput(
                    f"{first.path} is {self.game.name} and {reader.path} is "
                    f"{reader.header.game.name}; report on each game by itself"
                )
            if reader.header.game.rules != self.game.rules:
                terminal.warn(f"{reader.path} has other house rules than {first.path}")
        self._bots: dict[str, list[tuple[RecordedPlayer, str]]] = {}  # by their recorded name
        self._used = {player.name for each in self.readers for player in each.header.players}
        self.names = {reader: self._names(reader) for reader in self.readers}
        self.headers = [self._renamed_header(reader) for reader in self.readers]

    def _names(self, reader: Reader) -> dict[str, str]:
        """Map the names in one record to those in the report."""
        names = {}
        for player in reader.header.players:
            known = self._bots.setdefault(player.name, [])
            name = next((name for other, name in known if other.is_same_bot(player)), None)
            if name is None:
                name = numbered(player.name, self._used) if known else player.name
                self._used.add(name)
                known.append((player, name))
                if name != player.name:
                    terminal.warn(
                        f"{player.name} in {reader.path} has other code or params than before, "
                        f"so it is called {name}"
                    )
            names[player.name] = name
        return names

    def outcomes(self, details: bool) -> Iterator[Outcome]:
        """Yield the games. Those of several records are numbered afresh, and so are their deals."""
        if len(self.readers) == 1:
            for game in self.readers[0]:
                yield outcome_of(self.game, game, details)
            return
        same_cards: dict[str, list[Reader]] = {}
        for reader in self.readers:
            same_cards.setdefault(_source_of_cards(reader.header), []).append(reader)
        number = deal = repeats = 0
        for readers in same_cards.values():
            start = deal  # The deals count on with each seed or deck.
            games = heapq.merge(*map(self._renamed_games, readers), key=lambda pair: pair[1].deal)
            for _, of_deal in groupby(games, lambda pair: pair[1].deal):
                seen = set()
                for reader, game in of_deal:
                    rules = reader.header.game.rules
                    key = hash((rules, game.players, game.faults, repr(game.moves)))
                    if key in seen:
                        repeats += 1
                        continue
                    seen.add(key)
                    number += 1
                    deal = start + game.deal
                    outcome = outcome_of(reader.header.game, game, details)
                    yield outcome._replace(number=number, deal=deal)
        if repeats:
            terminal.say(f"Counted once: {counted(repeats, 'game')} that several records hold.")

    def _renamed_header(self, reader: Reader) -> Header:
        names = self.names[reader]
        players = tuple(each._replace(name=names[each.name]) for each in reader.header.players)
        return reader.header._replace(players=players)

    def _renamed_games(self, reader: Reader) -> Iterator[tuple[Reader, RecordedGame]]:
        names = self.names[reader]
        for game in reader:
            players = tuple(names.get(name, name) for name in game.players)
            yield reader, game._replace(players=players)


def _source_of_cards(header: Header) -> str:
    """Return the deck's digest, or the seed. A lobby's table always goes by its seed."""
    if header.deck and not header.table:
        return header.deck
    return header.seed
