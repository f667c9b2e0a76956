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
from typing import NamedTuple

from cardcli.coach import text, viewer
from cardcli.coach.reviewing import Reviewed, Task, reviewing
from cardcli.course.blanking import without_classmates
from cardcli.engine.house_rules import changed_rules
from cardcli.engine.referee import Forfeit
from cardcli.engine.seeds import seat_seeds
from cardcli.engine.table_setup import BOT_TIME
from cardcli.errors import RETIRED, BadInput
from cardcli.output import html, screen
from cardcli.output.publishing import alias
from cardcli.records.format import Header, RecordedGame
from cardcli.records.replay import Replay
from cardcli.stats.grades import Grade, Grades, Part, scaled
from cardcli.stats.standings import HeadToHead
from cardcli.system import limits, player_files, terminal, writing
from cardcli.system.progress import progress
from cardcli.wording import counted

_MOST_KINDS = 10  # of fault, shown on one page
_MOST_GAMES = 3
_EFFORT = 8  # of their review, so that a large class takes minutes
_OWNER = re.compile(r'<meta name="hand-in" content="([^"]*)">')
_NOT_FINAL = (
    "The grading was stopped before all its games were played. "
    "This page shows only the games so far, and your grade may change."
)


class _Kind(NamedTuple):
    """Faults of one _Kind share an example on the page."""

    fault: str
    cause: str  # without what differs from game to game

    @classmethod
    def of(cls, forfeit: Forfeit) -> "_Kind":
        cause = forfeit.cause or ""
        if forfeit.kind == "illegal":  # Leave out the move, which is quoted.
            cause = re.sub(r"`.*", "", cause)
        return cls(forfeit.kind, cause)


class Feedback:
    """This keeps each hand-in's worst games and examples of its faults, and makes the pages."""

    def __init__(self, grades: Grades, out_of: float | None) -> None:
        """With `out_of`, a page shows its grade on that scale."""
        self.grades = grades
        self.out_of = out_of
        self.header = grades.header
        self.references = self.header.references
        self.counts: defaultdict[str, Counter[_Kind]] = defaultdict(Counter)
        self.examples: dict[tuple[str, _Kind], tuple[RecordedGame, Forfeit]] = {}
        # Each hand-in's games with their margins, the lowest first, if the coach can review them.
        self.worst: dict[str, list[tuple[int, RecordedGame]]] = {}
        if self.header.game.has_review:
            self.worst = {name: [] for name in self.header.hand_ins}

    def note_games(self, games: Iterable[RecordedGame]) -> Iterator[RecordedGame]:
        """Take note of each game, and pass it on."""
        for game in games:
            if any(game.faults):
                self._note_faults(game)
            else:
                for name in self.worst.keys() & game.players:
                    self._note_margin(name, game)
            yield game

    def _note_faults(self, game: RecordedGame) -> None:
        for forfeit in game.forfeits():
            name = game.players[forfeit.seat]
            kind = _Kind.of(forfeit)
            self.counts[name][kind] += 1
            if len(self.counts[name]) <= _MOST_KINDS:
                self.examples.setdefault((name, kind), (game, forfeit))

    def _note_margin(self, name: str, game: RecordedGame) -> None:
        scores = list(zip(game.players, game.scores, strict=True))
        margin = dict(scores)[name] - max(score for player, score in scores if player != name)
        worst = self.worst[name]
        if len(worst) < _MOST_GAMES or margin < worst[-1][0]:
            insort(worst, (margin, game), key=itemgetter(0))
            del worst[_MOST_GAMES:]

    def pages(self) -> dict[str, bytes]:
        """Return each hand-in's page."""
        rows = self.grades.rows()
        pages = {}
        # Without references, even a finished match may give some players more games than others.
        lack = self.grades.lack() if self.references else ""
        if lack:
            terminal.warn(f"each page says that it is not final, since {lack}")
        tasks = [
            self._task(game, row.player)
            for row in rows
            for _, game in self.worst.get(row.player, ())
        ]
        jobs = limits.usable_cores() if len(rows) > 2 else 1
        with reviewing(tasks, jobs) as games, progress(len(rows), len(rows) > 9) as advance:
            for row in rows:
                own = list(islice(games, len(self.worst.get(row.player, ()))))
                title = f"{self.header.name or 'Feedback'}: {row.player}"
                if lack:
                    title += " (not final)"
                owner = f'\n<meta name="hand-in" content="{html.text(row.player)}">'
                parts = chain(self._parts(row, is_final=not lack), _worst_games(own))
                pages[row.player] = html.page(title, parts, owner)
                advance(1)
        return pages

    def _task(self, game: RecordedGame, own: str) -> Task:
        labels = viewer.unlike_cards(self._labels(game, own))
        return Task(self.header.game, game, (own,), _EFFORT, labels)

    def _labels(self, game: RecordedGame, own: str) -> tuple[str, ...]:
        """Return what the page calls each seat. It names no classmate."""
        known = {name: name for name in self.references} | {own: "You"}
        if self.header.game.has_bank:
            known[game.players[0]] = "Croupier"
        return tuple(known.get(name, "an opponent") for name in game.players)

    def _parts(self, row: Grade, is_final: bool) -> Iterator[str]:
        name = row.player
        if not is_final:
            yield f"<p><strong>{_NOT_FINAL}</strong></p>"
        yield from self._graded_file(name)
        if name in self.grades.left_out:
            yield "<h2>Your bot could not play</h2>"
            reason = without_classmates(self.grades.left_out[name], name, self.header.hand_ins)
            yield html.verbatim(reason, "text")
            yield html.paragraph("To test it, run this in your bot's folder:")
            yield html.verbatim(self._check_command(restricted=False), "text")
            if self.header.sandbox or self.header.memory:
                yield html.paragraph("If that passes, try it with the match's limits, on Linux:")
                yield html.verbatim(self._check_command(restricted=True), "text")
        else:
            yield from self._grade(row, "Grade" if is_final else "Grade so far")
            yield from self._results(name)
            yield from self._faults(name)
        yield html.paragraph(
            f"On an anonymous page of standings you are {alias(self.header, name)}."
        )

    def _graded_file(self, name: str) -> Iterator[str]:
        file = self.header.files.get(name)
        if not file:  # An older record does not say.
            return
        if file.startswith("cmd:"):
            yield html.paragraph(f"Your bot is the command in your bot.yaml: {file[4:]}")
        else:
            yield html.paragraph(f"Your bot is this file of your hand-in: {file}")
        if name in self.header.passed_over:
            yield html.paragraph(
                f"The match did not run {self.header.passed_over[name]}, which defines `choose` "
                "too. If your bot is there, name that file in your bot.yaml, after `strategy:`."
            )

    def _grade(self, row: Grade, heading: str) -> Iterator[str]:
        if row.grade is None:
            return
        parts = self.grades.parts(row.player)
        points = sum(part.mark.points for part in parts)
        out_of = self.out_of or points
        yield f"<h2>{heading}: {scaled(row.grade, points, self.out_of):g} of {out_of:g}</h2>"
        if row.grade_low is not None and row.grade_high is not None:
            low = scaled(row.grade_low, points, self.out_of)
            high = scaled(row.grade_high, points, self.out_of)
            yield html.paragraph(
                f"With other cards it would very likely be from {low:g} to {high:g}."
            )
        if out_of != points:
            yield html.paragraph(
                f"Your bot earned {row.grade:g} of the {points:g} points below. "
                f"Your grade is the same share of {out_of:g}."
            )
        cells = [_part_cells(part) for part in parts]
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
        cells = [_result_cells(row) for row in tally.against(name, self.references)]
        columns = ("against", "played", "margin", "95% interval")
        if cells:
            yield html.table(*screen.without_empty(columns, cells, "95% interval"))

    def _faults(self, name: str) -> Iterator[str]:
        yield "<h2>Faults</h2>"
        top = self.header.game.top_score
        if not self.counts[name]:
            yield html.paragraph("None.")
        elif top:
            yield html.paragraph(f"A fault forfeits its game, with a margin of -{top}.")
        for kind, count in self.counts[name].most_common():
            if kind.fault == RETIRED:
                yield f"<h3>retired: {counted(count, 'game')}</h3>"
                yield html.paragraph(
                    f"Your bot's faults reached the limit of {self.header.max_faults}, "
                    "so it forfeited the rest without being run."
                )
            elif (name, kind) in self.examples:
                yield f"<h3>{kind.fault}: {counted(count, 'game')}</h3>"
                yield from self._example(name, *self.examples[name, kind])
        if len(self.counts[name]) > _MOST_KINDS:
            yield html.paragraph(f"These are the first {_MOST_KINDS} kinds of fault.")

    def _example(self, name: str, game: RecordedGame, forfeit: Forfeit) -> Iterator[str]:
        cause = forfeit.cause or "the record does not say why"
        cause = without_classmates(cause, name, self.header.hand_ins)
        yield html.paragraph(
            f"First at move {forfeit.moves_before + 1} of game {game.number}: {cause}."
        )
        replay = Replay(self.header.game, game._replace(players=self._labels(game, name)))
        replay.play_to(forfeit.moves_before, before_fault_of=forfeit.seat)
        display = replay.referee.display
        display.width = 38  # for a phone
        yield html.paragraph("This was the position, just before the fault:")
        yield html.verbatim(display.table(forfeit.seat))
        restricted = bool(re.search("sandbox|memory limit|processor time", cause))
        if self.header.game.has_bank:  # Its table does not show what was asked.
            yield html.verbatim(display.question(), "text")
        can_ask = self.header.game.has_review and "over the game" not in cause
        if not can_ask:
            yield html.paragraph("To test your bot in other games, run this in its folder:")
            yield html.verbatim(self._check_command(restricted), "text")
        else:
            yield html.paragraph("To see it happen, run this in your bot's folder:")
            yield html.verbatim(self._command(game, forfeit, restricted), "text")
        if restricted:
            yield html.paragraph(
                "--sandbox and --memory need Linux. Elsewhere, leave them out; "
                "the fault may then not show."
            )

    def _command(self, game: RecordedGame, forfeit: Forfeit, restricted: bool) -> str:
        header = self.header
        words = ["ask", header.game.name, "./", *_options(header, restricted)]
        words += ["--pack", " ".join(game.packs[0])]
        moves = ",".join(move for _, move in game.moves[: forfeit.moves_before])
        if moves:
            words += ["--moves", moves]
        number = game.deal if header.rng == "deal" else game.number
        seeds = seat_seeds(header.seed, number, header.seats, header.rng)
        command = terminal.command(*words, "--rng", seeds[forfeit.seat])
        return command.replace("'", '"')  # Only cards are quoted, and Windows knows no other quote.

    def _check_command(self, restricted: bool) -> str:
        words = ["check", self.header.game.name, "./", *_options(self.header, restricted)]
        if self.header.game_time:
            words += ["--game-time", f"{self.header.game_time:g}"]
        return terminal.command(*words)


def _worst_games(games: Sequence[Reviewed]) -> Iterator[str]:
    if not games:
        return
    yield "<h2>Your bot's worst games</h2>"
    for task, found in games:
        recorded = task.recorded
        seats = [
            f"{label} {score}" for label, score in zip(task.labels, recorded.scores, strict=True)
        ]
        scores = ", ".join(dict.fromkeys(seats))  # A team's score is given once.
        yield f"<h3>Game {recorded.number}: {html.text(scores)}</h3>"
        kinds = " ".join(text.kinds(found))
        yield viewer.viewer(task.game, recorded, task.players[0], found, task.labels, kinds)
    yield viewer.assets()


def _options(header: Header, restricted: bool) -> list[str]:
    """Return the options that repeat the match's set-up. Those for Linux need `restricted`."""
    words = ["--players", str(header.seats)]
    for rule in changed_rules(header.game.rules, type(header.game)().rules):
        words += ["--rule", rule]
    if header.move_time == math.inf:
        words += ["--move-time", "off"]
    elif header.move_time != BOT_TIME:
        words += ["--move-time", f"{header.move_time:g}"]
    if restricted and header.sandbox:
        words.append("--sandbox")
    if restricted and header.memory:
        words += ["--memory", f"{header.memory >> 20}MB"]
    return words


def _part_cells(part: Part) -> tuple[str, ...]:
    mark = part.mark
    earned = f"{round(part.earned, 2):g} of {mark.points:g}"
    return (
        mark.against,
        f"{part.result.margin:+z.2f}",
        f"{mark.low:+zg}",
        f"{mark.high:+zg}",
        earned,
    )


def _result_cells(row: HeadToHead) -> tuple[object, ...]:
    interval = None
    if row.margin_low is not None:
        interval = f"{row.margin_low:+z.2f} to {row.margin_high:+z.2f}"
    return row.opponent, row.games, f"{row.margin:+z.2f}", interval


def make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise BadInput(f"--feedback takes a folder, and {folder}: {error.strerror}") from None


def save_pages(folder: str, pages: dict[str, bytes]) -> None:
    """Write each hand-in's page to the file that it had before, or else to a new one."""
    for name, path in player_files.allot(folder, pages, ".html", _owner_of).items():
        writing.save(path, pages[name])
    terminal.say(f"Wrote {counted(len(pages), 'page')} in {folder}")


def _owner_of(path: Path) -> str | None:
    """Return the hand-in whose page this is, if it is one."""
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        found = _OWNER.search(file.read(1 << 14))
        if found:
            return unescape(found[1])
    return None
