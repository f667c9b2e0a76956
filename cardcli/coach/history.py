"""Keeps a person's finished games, with a summary of each, so that thousands are quick to read."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from cardcli import games
from cardcli.coach.decisions import Decision, chance_lost
from cardcli.coach.reviewing import Task, reviewing
from cardcli.engine.referee import judge
from cardcli.engine.seeds import derive
from cardcli.entries.entry import HUMAN
from cardcli.errors import BadInput, GameUnavailable
from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.records import home
from cardcli.records.file import Reader, as_bytes, keep_own_game
from cardcli.records.format import MISSHAPEN, Header, RecordedGame, RecordedPlayer, read_game
from cardcli.records.replay import Replay
from cardcli.system import limits, terminal
from cardcli.wording import counted, listed

_KIND = "summaries"


class Mistake(NamedTuple):
    """A Mistake is a move that has a grade."""

    move: int
    kind: str
    chance_lost: float
    position: str  # a digest, the same in any game


@dataclass
class Summary:
    """A Summary tells of one game, from the side of its first person. It is stored as it is."""

    file: str
    size: int  # of the file, to notice that it was replaced
    game: str
    person: str
    against: str  # the other players, in words
    layout: str  # `teams`, or the number of seats in words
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


_TYPES: dict[str, Any] = {
    each.name: each.type for each in fields(Summary) if each.name != "mistakes"
}


def _digest(what: object) -> str:
    return derive(repr(what), "summary")[:16]


def _summary(file: str, size: int, header: Header, game: RecordedGame) -> Summary:
    people = [each.name for each in header.players if each.fingerprint == HUMAN]
    person = next((name for name in people if name in game.players), game.players[0])
    seat = game.players.index(person)
    identities = sorted(map(_identity, header.players))
    sides = header.game.sides(header.seats)
    return Summary(
        file=file,
        size=size,
        game=header.game.name,
        person=person,
        against=_others(header, person),
        layout="teams" if len(set(sides)) < len(sides) else f"{len(sides)} seats",
        table=_digest((header.game.name, sides, identities)),
        deal=_digest((header.game.name, game.packs[:1] or file)),
        result=judge(header.game, game.scores, game.faults)[seat],
        score=game.scores[seat],
        helped=header.helped,
        can_review=header.game.has_review and len(people) == 1,
    )


def _identity(player: RecordedPlayer) -> str:
    """A person is known by their name, and a bot by its code and its params."""
    if player.fingerprint == HUMAN:
        return player.name
    return f"{player.fingerprint} {player.params}"


def _others(header: Header, person: str) -> str:
    """Return the other players in words, such as `Ada and 2 x greedy`."""
    copies = defaultdict(list)
    for player in header.players:
        copies[_identity(player)].append(player)
    others = []
    for first, *rest in copies.values():
        name = first.name
        if name == person:
            continue
        if first.params and "=" not in name:
            name += ":" + ",".join(f"{key}={value}" for key, value in first.params.items())
        if rest:
            name = f"{len(rest) + 1} x {name}"
        others.append(name)
    return listed(others)


def position_of(packs: object, moves: object) -> str:
    """Return the digest of a position. The packs and the moves so far are lists, as in a record."""
    return _digest((packs, moves))


def mistakes_in(game: RecordedGame, found: Sequence[Decision]) -> list[Mistake]:
    mistakes = []
    for decision in found:
        judged = decision.judgement
        if judged.kind:
            position = position_of(game.packs, game.moves[: decision.move - 1])
            mistakes.append(Mistake(decision.move, judged.kind, judged.chance_lost, position))
    return mistakes


def _stored() -> dict[str, Summary]:
    """Return the summaries by file. A later line replaces an earlier; a damaged one is left out."""
    found = {}
    for line in home.read_lines(_KIND):
        with suppress(*MISSHAPEN):
            del line["format"], line["version"]
            summary = Summary(**line)
            summary.mistakes = [
                Mistake(int(move), str(kind), float(lost), str(position))
                for move, kind, lost, position in line["mistakes"]
            ]
            games.find(summary.game)  # This raises if the game is not known.
            if all(isinstance(line[key], kind) for key, kind in _TYPES.items()):
                found[summary.file] = summary
    return found


class History:
    """A History holds the summaries in `games`, oldest first. It makes any that are missing."""

    def __init__(self) -> None:
        self.games: list[Summary] = []
        stored = _stored()
        new = []
        unavailable = 0
        for path in reversed(home.newest_first("games")):
            try:
                size = path.stat().st_size
                summary = stored.get(path.name)
                if summary is None or summary.size != size:
                    reader = Reader(str(path))
                    summary = _summary(path.name, size, reader.header, reader.game(1))
                    new.append(summary)
                self.games.append(summary)
            except GameUnavailable:
                unavailable += 1
            except (OSError, BadInput):
                warn_of_game(path)
        home.add_lines(_KIND, map(vars, new))
        if unavailable:
            terminal.warn_once(
                f"your results leave out {counted(unavailable, 'game')} from a package that is "
                "missing or broken; install it again to count them"
            )

    def keep(self, header: Header, line: str) -> bool:
        """Add a game, whose `line` must be of game 1. Return whether it could be written."""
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
        """Return the games that were played without help, on cards that were new."""
        first = {each.deal: each for each in reversed(self.games)}
        return [each for each in self.games if first[each.deal] is each and not each.helped]

    def unreviewed(self) -> list[Summary]:
        """Return the games that await a review, the latest first."""
        return [
            each for each in reversed(self.games) if each.can_review and each.chance_lost is None
        ]

    def review(self, wanted: Sequence[Summary]) -> None:
        """Review these games. Each review is stored as it comes, so Ctrl-C loses none."""
        readable = []
        tasks = []
        for summary in wanted:
            try:
                tasks.append(_task(summary))
                readable.append(summary)
            except (OSError, BadInput):
                warn_of_game(summary.path)
                summary.can_review = False
        jobs = limits.usable_cores() if len(tasks) > 2 else 1
        count = len(tasks) if len(tasks) > 4 else 0  # A few games need no progress bar.
        with reviewing(tasks, jobs, count) as reviews:
            for summary, (task, found) in zip(readable, reviews, strict=True):
                summary.chance_lost = chance_lost(found)
                summary.mistakes = mistakes_in(task.recorded, found)
                home.add_lines(_KIND, [vars(summary)])


def _task(summary: Summary) -> Task:
    """The game is replayed here, so that a damaged one does not stop the review of the rest."""
    reader = Reader(str(summary.path))
    recorded = reader.game(1)
    Replay(reader.header.game, recorded).finish()
    return Task(reader.header.game, recorded, (summary.person,), EFFORT)


def own_game(last: int) -> str:
    """Return the record of one of the person's games of Koltsina. The latest is 1."""
    own = [each for each in History().games if games.find(each.game).has_review]
    if not own:
        raise BadInput(
            "there is no game of yours to review yet; play one with `cardcli play koltsina`, "
            "or name a record, as in `cardcli review league.jsonl`"
        )
    if last > len(own):
        raise BadInput(
            f"--last: you have {counted(len(own), 'game')} of Koltsina; "
            "`cardcli stats --show games` lists them"
        )
    return str(own[-last].path)


def warn_of_game(path: Path) -> None:
    terminal.warn_once(f"your game {path} cannot be read; restore it, or delete it")
