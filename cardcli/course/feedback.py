"""`report --feedback`: a page for each hand-in, with no seed and nothing about a classmate."""

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import unescape
from pathlib import Path

from cardcli.engine.referee import Forfeit
from cardcli.engine.seeds import seat_seeds
from cardcli.engine.table_setup import BOT_TIME
from cardcli.errors import RETIRED, BadInput
from cardcli.output import html
from cardcli.output.aliases import alias
from cardcli.records.format import Header, RecordedGame
from cardcli.records.replay import Replay
from cardcli.stats.grades import Grade, Grades
from cardcli.stats.standings import HeadToHead
from cardcli.system import player_files, terminal, writing
from cardcli.wording import counted

_MOST_KINDS = 10  # of fault, shown on one page
_OWNER = re.compile(r'<meta name="hand-in" content="([^"]*)">')
_CLASSMATE = "[a classmate]"
Kind = tuple[str, str]  # a fault, and its cause without what differs from game to game


class Feedback:
    """Keeps the first game with each kind of fault, then writes the pages."""

    def __init__(self, folder: str, grades: Grades) -> None:
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise BadInput(f"--feedback takes a folder, and {folder}: {error.strerror}") from None
        self.folder = folder
        self.grades = grades
        self.header = grades.header
        self.references = self.header.references
        self.counts: defaultdict[str, Counter[Kind]] = defaultdict(Counter)
        self.examples: dict[tuple[str, Kind], tuple[RecordedGame, Forfeit]] = {}

    def note_faults(self, games: Iterable[RecordedGame]) -> Iterator[RecordedGame]:
        """Passes the games on."""
        for game in games:
            for forfeit in game.forfeits() if any(game.faults) else ():
                name = game.players[forfeit.seat]
                cause = forfeit.cause or ""
                kind = (
                    forfeit.kind,
                    re.sub(r"`.*", "", cause) if forfeit.kind == "illegal" else cause,
                )
                self.counts[name][kind] += 1
                if len(self.counts[name]) <= _MOST_KINDS:
                    self.examples.setdefault((name, kind), (game, forfeit))
            yield game

    def save(self) -> int:
        """Returns how many pages there are."""
        rows = self.grades.rows()
        paths = player_files.allot(self.folder, self.header.hand_ins, ".html", _owner_of)
        for row in rows:
            title = f"{self.header.name or 'Feedback'}: {row.player}"
            owner = f'\n<meta name="hand-in" content="{html.text(row.player)}">'
            writing.save(paths[row.player], html.page(title, self._parts(row), owner))
        return len(rows)

    def _parts(self, row: Grade) -> Iterator[str]:
        name = row.player
        if name in self.grades.left_out:
            yield "<h2>Your bot could not play</h2>"
            reason = self._without_classmates(self.grades.left_out[name], name)
            yield html.verbatim(reason, "text")
            yield html.paragraph("To test it, run this in your bot's folder:")
            yield html.verbatim(self._check_command(False), "text")
            if self.header.sandbox or self.header.memory:
                yield html.paragraph("If that passes, try it with the match's limits, on Linux:")
                yield html.verbatim(self._check_command(True), "text")
        else:
            yield from self._grade(row)
            yield from self._results(name)
            yield from self._faults(name)
        yield html.paragraph(
            f"On an anonymous page of standings you are {alias(self.header, name)}."
        )

    def _without_classmates(self, reason: str, own: str) -> str:
        names = [name for name in self.header.hand_ins if name != own and name in reason]
        for name in sorted(names, key=len, reverse=True):
            reason = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", _CLASSMATE, reason)
        return reason

    def _grade(self, row: Grade) -> Iterator[str]:
        if row.grade is None:
            return
        parts = self.grades.parts(row.player)
        yield f"<h2>Grade: {row.grade:g} of {sum(part.mark.points for part in parts):g}</h2>"
        if row.grade_low is not None:
            yield html.paragraph(
                f"With other cards it would very likely be from {row.grade_low:g} "
                f"to {row.grade_high:g}."
            )
        cells = [
            (mark.against, f"{result.margin:+z.2f}", f"{mark.low:+zg}", f"{mark.high:+zg}",
             f"{round(earned, 2):g} of {mark.points:g}")
            for mark, result, earned in parts
        ]  # fmt: skip
        yield html.table(("against", "margin", "from", "to", "earned"), cells)
        yield html.paragraph(
            "Your margin is your score less the opponent's, a game. A rule gives nothing at a "
            "margin of “from” or less, all at “to” or more, and a straight line between."
        )

    def _results(self, name: str) -> Iterator[str]:
        yield "<h2>Results</h2>"
        tally = self.grades.tally
        counts = tally.results[name]
        yield html.paragraph(
            f"In {counted(tally.games_of(name), 'game')} your bot won {counts['win']:,}, "
            f"drew {counts['draw']:,}, lost {counts['loss']:,} and forfeited {counts['forfeit']:,}."
        )
        if met := list(filter(None, (tally.between(name, each) for each in self.references))):
            yield html.table(
                ("against", "played", "margin", "95% interval"), list(map(_cells, met))
            )

    def _faults(self, name: str) -> Iterator[str]:
        yield "<h2>Faults</h2>"
        if not self.counts[name]:
            yield html.paragraph("None.")
        elif top := self.header.game.top_score:
            yield html.paragraph(f"A fault forfeits its game, with a margin of -{top}.")
        for kind, count in self.counts[name].most_common():
            if kind[0] == RETIRED:
                yield f"<h3>retired: {counted(count, 'game')}</h3>"
                yield html.paragraph(
                    f"Your bot's faults reached the limit of {self.header.max_faults}, "
                    "so it forfeited the rest without being run."
                )
            elif (name, kind) in self.examples:
                yield f"<h3>{kind[0]}: {counted(count, 'game')}</h3>"
                yield from self._example(name, *self.examples[name, kind])
        if len(self.counts[name]) > _MOST_KINDS:
            yield html.paragraph(f"These are the first {_MOST_KINDS} kinds of fault.")

    def _example(self, name: str, game: RecordedGame, forfeit: Forfeit) -> Iterator[str]:
        cause = self._without_classmates(forfeit.cause or "the record does not say why", name)
        yield html.paragraph(
            f"First at move {forfeit.moves_before + 1} of game {game.number}: {cause}."
        )
        labels = [each if each in self.references else "opponent" for each in game.players]
        labels[forfeit.seat] = "you"
        replay = Replay(self.header.game, game._replace(players=tuple(labels)))
        referee = replay.referee
        next((_ for _ in replay.turns() if len(referee.state.log) >= forfeit.moves_before), None)
        referee.display.width = 38  # for a phone
        yield html.verbatim(referee.display.table(forfeit.seat))
        yield html.paragraph("To see it happen, run this in your bot's folder:")
        restricted = bool(re.search("sandbox|memory limit|processor time", cause))
        yield html.verbatim(self._command(game, forfeit, restricted), "text")

    def _command(self, game: RecordedGame, forfeit: Forfeit, restricted: bool) -> str:
        header = self.header
        if header.game.has_bank:  # which `ask` does not take
            return self._check_command(restricted)
        number = game.deal if header.rng == "deal" else game.number
        moves = ",".join(move for _, move in game.moves[: forfeit.moves_before])
        return terminal.command(
            *("ask", header.game.name, "./", *_options(header, restricted)),
            *("--pack", " ".join(game.packs[0])),
            *(("--moves", moves) if moves else ()),
            *("--rng", seat_seeds(header.seed, number, header.seats, header.rng)[forfeit.seat]),
        )

    def _check_command(self, restricted: bool) -> str:
        return terminal.command(
            "check", self.header.game.name, "./", *_options(self.header, restricted)
        )


def _options(header: Header, restricted: bool) -> Iterator[str]:
    """Those that need Linux are given only if they matter."""
    yield from ("--players", str(header.seats))
    for key, value in header.game.rules.items():
        if value != type(header.game)().rules[key]:
            yield from ("--rule", f"{key}={str(value).lower()}")
    if header.move_time != BOT_TIME:
        yield from (
            "--move-time",
            "off" if header.move_time == math.inf else f"{header.move_time:g}",
        )
    if restricted and header.sandbox:
        yield "--sandbox"
    if restricted and header.memory:
        yield from ("--memory", f"{header.memory >> 20}MB")


def _cells(row: HeadToHead) -> tuple[object, ...]:
    span = None if row.margin_low is None else f"{row.margin_low:+z.2f} to {row.margin_high:+z.2f}"
    return row.opponent, row.games, f"{row.margin:+z.2f}", span


def _owner_of(path: Path) -> str | None:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        if found := _OWNER.search(file.read(1 << 14)):
            return unescape(found[1])
    return None
