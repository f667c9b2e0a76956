"""A person's finished games. A summary of each record is kept, so that thousands are quick."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from cardcli import games
from cardcli.coach.decisions import Decision, chance_lost
from cardcli.coach.many import Task, reviewed
from cardcli.engine.referee import judge
from cardcli.engine.seeds import derive
from cardcli.entries.entry import HUMAN
from cardcli.errors import BadInput
from cardcli.games.koltsina.expert.search import EFFORT
from cardcli.records import home
from cardcli.records.file import Reader, as_bytes, keep_own_game
from cardcli.records.format import MISSHAPEN, Header, RecordedGame, read_game
from cardcli.records.replay import Replay
from cardcli.system import limits, terminal
from cardcli.system.progress import progress
from cardcli.wording import listed

_KIND = "summaries"


class Mistake(NamedTuple):
    """A move that has a grade."""

    move: int
    kind: str
    chance_lost: float
    position: str  # a digest, the same in any game


@dataclass
class Summary:
    """One game, from the side of its first person."""

    file: str
    size: int  # of the file, to notice that it was replaced
    game: str
    person: str
    against: str
    layout: str
    table: str  # a digest of who plays what
    deal: str  # a digest of its first pack
    result: str
    score: int
    helped: bool
    can_review: bool
    chance_lost: float | None = None  # until it is reviewed
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return home.folder() / "games" / self.file


_TYPES: dict[str, Any] = {each.name: each.type for each in fields(Summary)[:-1]}


def _digest(what: object) -> str:
    return derive(repr(what), "summary")[:16]


def _summary(file: str, size: int, header: Header, game: RecordedGame) -> Summary:
    people = [each.name for each in header.players if each.fingerprint == HUMAN]
    person = next((name for name in people if name in game.players), game.players[0])
    seat = game.players.index(person)
    bots = [
        each.name if each.fingerprint == HUMAN else f"{each.fingerprint} {each.params}"
        for each in header.players
    ]
    copies = Counter(bots)
    names = dict(zip(bots[::-1], header.players[::-1], strict=True))  # of each one's first copy
    others = []
    for bot, count in copies.items():
        if (name := names[bot].name) != person:
            params = ",".join(f"{key}={value}" for key, value in names[bot].params.items())
            name += f":{params}" if params and "=" not in name else ""
            others.append(name if count == 1 else f"{count} x {name}")
    sides = header.game.sides(header.seats)
    return Summary(
        file=file,
        size=size,
        game=header.game.name,
        person=person,
        against=listed(others),
        layout="teams" if len(set(sides)) < len(sides) else f"{len(sides)} seats",
        table=_digest((header.game.name, sides, sorted(bots))),
        deal=_digest((header.game.name, game.packs[:1] or file)),
        result=judge(header.game, game.scores, game.faults)[seat],
        score=game.scores[seat],
        helped=header.helped,
        can_review=header.game.has_review and len(people) == 1,
    )


def mistakes_in(game: RecordedGame, found: Sequence[Decision]) -> list[Mistake]:
    return [
        Mistake(move, each.kind, each.chance_lost, _digest((game.packs, game.moves[: move - 1])))
        for move, *_, each in found
        if each.kind
    ]


def _stored() -> dict[str, Summary]:
    """By file. A later line replaces an earlier, and a damaged one is made again."""
    found = {}
    for line in home.read_lines(_KIND):
        with suppress(*MISSHAPEN):
            del line["format"], line["version"]
            summary = Summary(**line)
            summary.mistakes = [
                Mistake(int(move), str(kind), float(lost), str(position))
                for move, kind, lost, position in line["mistakes"]
            ]
            games.find(summary.game)
            if all(isinstance(line[key], kind) for key, kind in _TYPES.items()):
                found[summary.file] = summary
    return found


class History:
    """`games` has the oldest first."""

    def __init__(self) -> None:
        self.games: list[Summary] = []
        stored = _stored()
        new = []
        for path in reversed(home.newest_first("games")):
            try:
                size = path.stat().st_size
                if (summary := stored.get(path.name)) is None or summary.size != size:
                    reader = Reader(str(path))
                    new.append(summary := _summary(path.name, size, reader.header, reader.game(1)))
                self.games.append(summary)
            except (OSError, BadInput):
                warn_of_game(path)
        home.add_lines(_KIND, map(vars, new))

    def keep(self, header: Header, line: str) -> bool:
        """`line` must be of game 1. Says whether it could be written."""
        lines = [header.line(), line]
        summary = _summary("", len(as_bytes(lines)), header, read_game(line, header, ""))
        self.games.append(summary)
        try:
            path = keep_own_game(lines)
        except OSError:
            home.warn_of_folder()
            summary.can_review = False
            return False
        summary.file = path.name
        home.add_lines(_KIND, [vars(summary)])
        return True

    def counted(self) -> list[Summary]:
        """The games without help, on cards that were new."""
        first = {each.deal: each for each in reversed(self.games)}
        return [each for each in self.games if first[each.deal] is each and not each.helped]

    def unreviewed(self) -> list[Summary]:
        """The latest first."""
        return [
            each for each in reversed(self.games) if each.can_review and each.chance_lost is None
        ]

    def review(self, wanted: Sequence[Summary]) -> None:
        """Each review is stored as it comes, so Ctrl-C loses none."""
        tasks = {}
        for each in wanted:
            try:
                reader = Reader(str(each.path))
                Replay(reader.header.game, recorded := reader.game(1)).finish()
                tasks[each.file] = Task(reader.header.game, recorded, (each.person,), EFFORT)
            except (OSError, BadInput):
                warn_of_game(each.path)
                each.can_review = False
        sound = [each for each in wanted if each.file in tasks]
        jobs = limits.usable_cores() if len(sound) > 2 else 1
        with (
            closing(reviewed(tasks.values(), jobs)) as done,
            progress(len(sound), len(sound) > 4) as advance,
        ):
            for each, (task, found) in zip(sound, done, strict=True):
                each.chance_lost = chance_lost(found)
                each.mistakes = mistakes_in(task.recorded, found)
                home.add_lines(_KIND, [vars(each)])
                advance(1)


def warn_of_game(path: Path) -> None:
    terminal.warn_once(f"your game {path} cannot be read; restore it, or delete it")
