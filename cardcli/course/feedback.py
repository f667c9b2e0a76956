"""`report --feedback`: a page for each hand-in, with no seed and nothing about a classmate."""

import math
import os
import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from html import unescape
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from cardcli.coach import text, viewer
from cardcli.coach.reviewing import Reviewed, Task, reviewing
from cardcli.engine.referee import Forfeit
from cardcli.engine.seeds import seat_seeds
from cardcli.engine.table_setup import BOT_TIME
from cardcli.errors import RETIRED, BadInput
from cardcli.output import html
from cardcli.output.publishing import alias
from cardcli.records.format import Header, RecordedGame
from cardcli.records.replay import Replay
from cardcli.stats.grades import Grade, Grades
from cardcli.stats.standings import HeadToHead
from cardcli.system import limits, player_files, terminal, writing
from cardcli.system.progress import progress
from cardcli.wording import counted

_MOST_KINDS = 10  # of fault, shown on one page
_MOST_GAMES = 3
_EFFORT = 8  # of their review, so that a large class takes minutes
_OWNER = re.compile(r'<meta name="hand-in" content="([^"]*)">')
_CLASSMATE = "[a classmate]"
Kind = tuple[str, str]  # a fault, and its cause without what differs from game to game


class Feedback:
    """Keeps each hand-in's worst games and first of each kind of fault, then writes the pages."""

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
        self.worst: dict[str, list[tuple[int, RecordedGame]]] = {
            name: [] for name in self.header.hand_ins if self.header.game.has_review
        }

    def note_games(self, games: Iterable[RecordedGame]) -> Iterator[RecordedGame]:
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
            if not any(game.faults):
                for name in self.worst.keys() & game.players:
                    self._note_margin(name, game)
            yield game

    def _note_margin(self, name: str, game: RecordedGame) -> None:
        scores = list(zip(game.players, game.scores, strict=True))
        margin = dict(scores)[name] - max(score for player, score in scores if player != name)
        worst = self.worst[name]
        if len(worst) < _MOST_GAMES or margin < worst[-1][0]:
            insort(worst, (margin, game), key=itemgetter(0))
            del worst[_MOST_GAMES:]

    def save(self) -> int:
        """Returns how many pages there are."""
        rows = self.grades.rows()
        paths = player_files.allot(self.folder, self.header.hand_ins, ".html", _owner_of)
        tasks = [
            Task(self.header.game, game, (row.player,), _EFFORT, self._labels(game, row.player))
            for row in rows
            for _, game in self.worst.get(row.player, ())
        ]
        jobs = limits.usable_cores() if len(rows) > 2 else 1
        with reviewing(tasks, jobs) as games, progress(len(rows), len(rows) > 9) as advance:
            for row in rows:
                own = list(islice(games, len(self.worst.get(row.player, ()))))
                title = f"{self.header.name or 'Feedback'}: {row.player}"
                owner = f'\n<meta name="hand-in" content="{html.text(row.player)}">'
                parts = chain(self._parts(row), _worst_games(own))
                writing.save(paths[row.player], html.page(title, parts, owner))
                advance(1)
        return len(rows)

    def _labels(self, game: RecordedGame, own: str) -> tuple[str, ...]:
        known = {name: name for name in self.references} | {own: "You"}
        return tuple(known.get(name, "an opponent") for name in game.players)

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
        replay = Replay(self.header.game, game._replace(players=self._labels(game, name)))
        referee = replay.referee
        replay.play_to(forfeit.moves_before)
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


def _worst_games(games: Sequence[Reviewed]) -> Iterator[str]:
    if games:
        yield "<h2>Your bot's worst games</h2>"
    for (game, recorded, (name,), _, labels), found in games:
        scores = ", ".join(dict.fromkeys(map("{} {}".format, labels, recorded.scores)))
        yield f"<h3>Game {recorded.number}: {html.text(scores)}</h3>"
        yield html.paragraph(" ".join([f"Your bot made {text.grades(found)}", *text.kinds(found)]))
        yield viewer.viewer(game, recorded, name, found, labels)
    if games:
        yield viewer.assets()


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
