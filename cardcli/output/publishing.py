"""What `report` makes for the public: the page and the plot, with names or with aliases."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardcli.engine.referee import Outcome
from cardcli.engine.seeds import derive
from cardcli.errors import BadInput
from cardcli.output.page import Page
from cardcli.output.plots import Plot, check_path
from cardcli.records.format import Header
from cardcli.records.merged import Merged
from cardcli.stats.risk import Risks
from cardcli.stats.standings import Field, Tally
from cardcli.wording import brief


class Publication:
    """Collects games for the page and the plot, if they are asked for, and then saves them."""

    def __init__(self, merged: Merged, html: str | None, plot: str | None, anonymous: bool) -> None:
        self.merged = merged
        self.plot_path = plot
        self.page: Page | None = None
        self.plot: Plot | None = None
        self.aliases: _Aliases | None = None
        if plot:
            check_path(plot)
        if html:
            self.page = Page(html)
        if plot:
            self.plot = Plot()
        elif html:
            with suppress(BadInput):  # Without matplotlib, the page has no plot.
                self.plot = Plot()
        if anonymous:
            self.aliases = _Aliases(merged.headers)
        # It is a tally of its own, so that equal players are not sorted by their real names.
        self.tally_by_alias = Tally(merged.game, Field.of(merged.headers))
        self.risks: Risks | None = None
        if merged.game.has_bank and (html or plot):
            self.risks = Risks(merged.game, self.tally_by_alias.unranked)

    def add(self, outcomes: list[Outcome]) -> None:
        if self.aliases:
            outcomes = [self.aliases.hiding(game) for game in outcomes]
            self.tally_by_alias.add(outcomes)
        if self.risks:
            self.risks.add(outcomes)
        if self.plot:
            self.plot.add(outcomes)
        if self.page:
            self.page.add(outcomes)

    def save(self, tally: Tally) -> None:
        headers = self.merged.headers
        left_out = {name for header in headers for name, _ in header.left_out} - tally.means.keys()
        if self.aliases:
            tally = self.tally_by_alias
            left_out = {self.aliases.of(name) for name in left_out}
        if self.plot and self.plot_path:
            self.plot.save(tally, self.risks, self.plot_path)
        if self.page:
            picture = None
            if self.plot and tally.games:
                picture = self.plot.drawn(tally, self.risks, "svg")
            self.page.save(self._title(), tally, self.risks, sorted(left_out), picture)

    def _title(self) -> str:
        names = [header.name for header in self.merged.headers]
        if all(names):
            return ", ".join(dict.fromkeys(names))
        if self.aliases:  # A file's name may be a student's.
            return f"{self.merged.game.name.title()}: standings"
        files = ", ".join(Path(reader.path).stem for reader in self.merged.readers)
        return f"{self.merged.game.name.title()}: {brief(files)}"


def alias(header: Header, name: str) -> str:
    """Return a player's alias. It depends only on the seed and the name, so it lasts."""
    code = derive(header.seed, f"alias {name}")
    return f"bot-{code[:4]}-{code[4:10]}"


class _Aliases:
    """Gives an alias to everybody but the references and the built-ins that fill seats."""

    def __init__(self, headers: Sequence[Header]) -> None:
        self.header = headers[0]
        unranked = {each.name for header in headers for each in header.players if each.unranked}
        hand_ins = {name for header in headers for name in header.hand_ins}
        self.known = {name: name for name in unranked - hand_ins}

    def of(self, name: str) -> str:
        if name not in self.known:
            self.known[name] = alias(self.header, name)
        return self.known[name]

    def hiding(self, game: Outcome) -> Outcome:
        """Return the game without names. A fault's cause may name a student's file, so it goes."""
        forfeits = tuple(each._replace(cause=None) for each in game.forfeits)
        return game._replace(players=tuple(map(self.of, game.players)), forfeits=forfeits)
