"""A game that has ended, as its players may review it and keep it."""

import json
from collections.abc import Collection, Sequence

from cardcli.engine.referee import Referee
from cardcli.entries.entry import BUILT_IN, HUMAN, Entry
from cardcli.lobby.protocol import FINISHED_GAME
from cardcli.records.format import Header, RecordedGame, RecordedPlayer, game_line, read_game


class FinishedGame:
    """Every card in it has been played, so it hides nothing. It never holds the table's seed."""

    def __init__(
        self, referee: Referee, table: int, robots: Sequence[Entry], helped: Collection[str]
    ) -> None:
        self.game = referee.game
        self.story = "\n".join(referee.story)
        self.table = table
        self.helped = helped
        # What the host's own bots are made of, and why they fail, is the host's business.
        fields = json.loads(game_line(referee, 1, 1))
        fields.pop("causes", None)
        self.line = json.dumps(fields, ensure_ascii=False)
        built_in = {each.name: each.for_record() for each in robots if each.kind == BUILT_IN}
        self.players = [
            built_in.get(name, RecordedPlayer(name, {}, f"lobby {name}", False, f"lobby {name}"))
            for name in referee.names
        ]

    def _header(self, person: str) -> Header:
        own = RecordedPlayer(person, {}, HUMAN, False, HUMAN)
        players = tuple(own if each.name == person else each for each in self.players)
        header = Header(self.game, "", len(players), players, deck="unknown", table=self.table)
        return header._replace(helped=person in self.helped)

    def recorded(self) -> RecordedGame:
        return read_game(self.line, self._header(""), "")

    def to_keep(self, person: str) -> str:
        return f"{FINISHED_GAME}{self._header(person).line()}\t{self.line}"
