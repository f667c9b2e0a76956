"""`compare`: a match of two bots that ends as soon as its result is clear."""

from dataclasses import replace

from cardcli import games
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput, Problems
from cardcli.match.from_file import broken_entries, from_tree
from cardcli.settings.keys import Given
from cardcli.settings.node import Node
from cardcli.stats.sequential import SequentialTest, Verdict
from cardcli.stats.standings import margin


class Comparison:
    """Sets up the match, and feeds the sequential test one whole deal at a time."""

    def __init__(self, game: str, players: tuple[object, object], given: Given) -> None:
        found = games.find(game)
        if found.has_bank:
            raise BadInput(
                f"{found.name.title()} is played against a bank, so no punter beats another; "
                "to compare ways of betting, run `cardcli match FILE --show risk`"
            )
        match, settings = from_tree(Node.of({"game": game, "players": players}, ""), given)
        if not 0 < settings.alpha < 1:
            raise BadInput("--alpha is a chance, above 0 and below 1, such as 0.05")
        if not 0 <= settings.tolerance <= found.top_score:
            raise BadInput(f"--tolerance is in points a game, from 0 to {found.top_score}")
        Problems(broken_entries(match)).check()
        if match.people or len(match.entries) != 2 or match.setup.entrants < 2:
            raise BadInput("compare takes two bots, at a table with room for both")
        most = settings.max_games
        if match.setup.deck:
            most = min(most, match.games_in_deck)
        if most < match.rotations:
            raise BadInput(f"one deal takes {match.rotations} games; raise --max-games")
        self.match = replace(match, games=most - most % match.rotations)
        self.settings = settings
        self.a, self.b = (entry.name for entry in match.entries)
        self.test = SequentialTest(found.top_score, settings.alpha, settings.tolerance)
        self.margins: list[int] = []  # A's, in the games of the deal that is being played
        self.wins = 0
        self.losses = 0

    def settled_by(self, game: Outcome) -> bool:
        seats = game.players.index(self.a), game.players.index(self.b)
        self.margins.append(margin(game.scores, game.results, *seats, self.match.game.top_score))
        if game.number % self.match.rotations:
            return False
        self.test.add(sum(self.margins) / self.match.rotations)
        self.wins += sum(lead > 0 for lead in self.margins)
        self.losses += sum(lead < 0 for lead in self.margins)
        self.margins = []
        return self.test.verdict != "undecided"

    def verdict(self) -> Verdict:
        test = self.test
        played = test.deals * self.match.rotations
        results = self.wins, played - self.wins - self.losses, self.losses
        return Verdict(self.a, self.b, played, test.margin, *test.interval, test.verdict, *results)
