"""`compare`: a match of two bots that ends as soon as its result is clear."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardcli import games
from cardcli.engine.game import BankingGame
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput, Problems
from cardcli.match.from_file import Overrides, broken_entries, from_tree
from cardcli.settings.node import Node
from cardcli.stats.sequential import SequentialTest
from cardcli.stats.standings import margin


class Verdict(NamedTuple):
    """The row of `compare`."""

    a: str
    b: str
    games: int
    margin: float
    margin_low: float
    margin_high: float
    verdict: str


class Comparison:
    """Sets up the match, and feeds the sequential test one whole deal at a time."""

    def __init__(
        self,
        game: str,
        players: tuple[object, object],
        overrides: Overrides,
        tolerance: float,
        alpha: float,
        most: int,
    ) -> None:
        found = games.find(game)
        if issubclass(found, BankingGame):
            raise BadInput(
                f"in {found.name.title()} every stake has the same edge, so there is nothing to "
                f"compare; `cardcli odds {found.name}` gives it exactly"
            )
        if not 0 < alpha < 1:
            raise BadInput("--alpha is a chance, above 0 and below 1, such as 0.05")
        if not 0 <= tolerance <= found.top_score:
            raise BadInput(f"--tolerance is in points a game, from 0 to {found.top_score}")
        unchecked = from_tree(Node.of({"game": game, "players": players}, ""), Path(), overrides)
        self.match = match = unchecked.match
        Problems(broken_entries(match)).check()
        if match.people or len(match.entries) != 2 or match.setup.entrants < 2:
            raise BadInput("compare takes two bots, at a table with room for both")
        most = min(int(most), match.games_in_deck) if match.setup.deck else int(most)
        if most < match.rotations:
            raise BadInput(f"one deal takes {match.rotations} games; raise --max-games")
        self.unchecked = unchecked._replace(
            match=replace(match, games=most - most % match.rotations)
        )
        self.a, self.b = (entry.name for entry in match.entries)
        self.test, self.lead = SequentialTest(found.top_score, alpha, tolerance), 0

    def settled_by(self, game: Outcome) -> bool:
        seats = game.players.index(self.a), game.players.index(self.b)
        self.lead += margin(game.scores, game.results, *seats, self.match.game.top_score)
        if game.number % self.match.rotations:
            return False
        self.test.add(self.lead / self.match.rotations)
        self.lead = 0
        return self.test.verdict != "undecided"

    def verdict(self) -> Verdict:
        test, played = self.test, self.test.deals * self.match.rotations
        return Verdict(self.a, self.b, played, test.margin, *test.interval, test.verdict)
