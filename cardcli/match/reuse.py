"""`--reuse`: taking from an old record the games that need not be played again."""

import os
import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from tempfile import SpooledTemporaryFile

from cardcli.cards import TEXT
from cardcli.engine.referee import Outcome
from cardcli.entries.entry import FUNCTION
from cardcli.entries.fingerprint import may_read_files, named_files
from cardcli.errors import RETIRED, BadInput, RunFailed
from cardcli.match.playing import Batch
from cardcli.match.schedule import Match
from cardcli.records.file import Reader
from cardcli.records.format import Discrepancy, RecordedGame
from cardcli.records.replay import Replay
from cardcli.system import terminal
from cardcli.wording import brief, counted, listed


class Reuse:
    """Reads the old record twice, a deal at a time: to see what it has, and then to copy that."""

    def __init__(self, old: Reader, match: Match) -> None:
        self.old = old
        self.match = match
        self.count = 0
        self.faulty: Counter[str] = Counter()  # reused games with a fault, by who made it
        if not os.path.isfile(old.path):
            raise BadInput(f"--reuse reads {old.path} twice, so it must be a file")
        if old.header.game.name != match.game.name:
            raise BadInput(f"--reuse: {old.path} is a record of {old.header.game.name}; drop it")
        if other := self._other_conditions():
            terminal.warn(f"{old.path} {other}, so no game can be reused")
        self.names = {} if other else self._with_same_data(self._unchanged_players())
        self._has = bytearray()  # by game number
        for number, _ in self._games():
            self._has += bytes(number - len(self._has)) + b"\1"
        self._waiting = self._games()
        if not other:
            self._warn()

    def _other_conditions(self) -> str:
        old = self.old.header
        now = self.match.header()
        if old.game.rules != now.game.rules:
            return "has other house rules"
        if old.restrictions != now.restrictions:
            return f"was played {old.restrictions}"
        if old.rng != now.rng:
            return f"was played with `rng: {old.rng}`"
        return "allowed a longer move_time" if old.move_time > now.move_time else ""

    def _with_same_data(self, names: dict[str, str]) -> dict[str, str]:
        """Only a folder's fingerprint covers data files. For the rest, their times must do."""
        played = os.path.getmtime(self.old.path)
        kept = set(names.values())
        for entry in self.match.everyone:
            if entry.name in kept and entry.root and entry.ignore:
                terminal.warn(f"{entry.name}: files under `ignore` are not compared")
            if entry.name not in kept or not may_read_files(entry):
                continue
            if newer := [f.name for f in named_files(entry) if f.stat().st_mtime >= played]:
                kept.remove(entry.name)
                what = f"{brief(listed(newer))} has changed, so its games are played again"
            else:
                what = "its games are kept, though any data files that it reads are not compared"
            terminal.warn(f"{entry.name}: {what}; enter a folder to have all its files compared")
        return {old: new for old, new in names.items() if new in kept}

    def _warn(self) -> None:
        header = self.old.header
        match = self.match
        narrow = {self.names.get(each.name) for each in header.players if not each.fingerprint_v1}
        wider = [
            e.name for e in match.everyone if e.name in narrow and e.fingerprint != e.fingerprint_v1
        ]
        if wider:
            terminal.warn(
                f"{self.old.path} is of version 1, so only the main code of {brief(listed(wider))} "
                "can be compared, and not their other files"
            )
        if header.move_time < match.setup.bot_time and self._has:
            terminal.warn(
                f"{self.old.path} had a move_time of {header.move_time:g} s; "
                "the games that were played within it are kept"
            )
        if header.seed != match.seed and not self._has:
            terminal.warn(f"{self.old.path} has another seed; leave `seed` out to take its cards")
        elif match.schedule == "shuffle":
            before = [self.names.get(each.name, each.name) for each in header.players]
            if before != [entry.name for entry in match.everyone]:
                terminal.warn(
                    "with other entries, `shuffle` reseats everybody; few games are reused"
                )

    def _unchanged_players(self) -> dict[str, str]:
        """From old names to today's, for the bots whose code and params are the same."""
        header = self.old.header
        names = dict[str, str]()
        now = {entry.name: entry for entry in self.match.everyone if entry.kind != FUNCTION}
        before = {player.name for player in header.players}
        # A default name can change when another entry comes, as from `bot` to `ada`.
        new = [entry for entry in now.values() if entry.name not in before and entry.path]
        for player in header.players:
            candidates = [now[player.name]] if player.name in now else new
            if same := next((e for e in candidates if player.is_same_bot(e.for_record())), None):
                names[player.name] = same.name
                new = new if player.name in now else [entry for entry in new if entry is not same]
        return names

    def _games(self) -> Iterator[tuple[int, RecordedGame]]:
        """The games that can be reused, each after its new number, in that order."""
        match = self.match
        last_deal = 0
        size = match.table_count * match.rotations
        for deal, games in groupby(self.old, lambda game: game.deal):
            if deal <= last_deal or (deal - 1) * size >= match.total:
                continue
            last_deal = deal
            places = {}
            with SpooledTemporaryFile(1 << 23) as spool:  # one deal can have 200,000 games
                for game in filter(self._is_usable, games):
                    players = tuple(self.names[name] for name in game.players)
                    places[players] = spool.tell()
                    pickle.dump(game._replace(players=players), spool)
                if not places:
                    continue
                for number in range((deal - 1) * size + 1, min(deal * size, match.total) + 1):
                    lineup = tuple(entry.name for entry in match.seating(number)[1])
                    if lineup in places:
                        spool.seek(places.pop(lineup))
                        yield number, pickle.load(spool)

    def _is_usable(self, game: RecordedGame) -> bool:
        if "timeout" in game.faults or RETIRED in game.faults or game.purses is not None:
            return False
        match = self.match
        if match.rng == "deal" and any(game.faults):
            return (
                False  # it would come again, unless its cause, such as a missing package, is gone
            )
        dealt = (
            [TEXT[card] for card in match.pack(game.deal, place)]
            for place in range(match.game.packs_per_game())
        )
        # Each search goes on where the last one stopped: a round with no cut leaves no pack.
        return all(name in self.names for name in game.players) and (
            isinstance(game.packs, list) and all(pack in dealt for pack in game.packs)
        )

    def has(self, number: int, match: Match) -> bool:
        """Not if one of its players has been retired since."""
        if number >= len(self._has) or not self._has[number]:
            return False
        return not match.retired or not any(
            e.name in match.retired for e in match.seating(number)[1]
        )

    def missing(self, numbers: range, match: Match) -> tuple[Iterator[int], int]:
        """Those that must be played, and about how many they are."""
        count = len(numbers) - self._has[numbers.start : numbers.stop].count(1)
        return (number for number in numbers if not self.has(number, match)), max(count, 1)

    def batches(
        self, numbers: range, play_again: Callable[[int], Iterator[Batch]]
    ) -> Iterator[Batch]:
        """Games that it has. Ask for them in rising order."""
        batch = Batch(is_old=True)
        for wanted in numbers:
            number, game = next((pair for pair in self._waiting if pair[0] >= wanted), (0, None))
            if number != wanted or game is None:
                raise RunFailed(f"--reuse: {self.old.path} has changed during the run")
            try:
                referee = Replay(self.match.game, game).verify()
            except Discrepancy as error:
                if batch.outcomes:
                    yield batch
                    batch = Batch(is_old=True)
                terminal.warn(f"{error}; so it is played again")
                yield from play_again(number)
                continue
            batch.add(referee, number, game.deal, recorded=True)
            # A fault may retire an entry, which changes what is wanted after it.
            if referee.forfeits or len(batch.lines) == 200 or wanted == numbers[-1]:
                yield batch
                batch = Batch(is_old=True)

    def note(self, outcomes: Sequence[Outcome]) -> None:
        """These have been reused."""
        self.count += len(outcomes)
        for game in outcomes:
            self.faulty.update({game.players[forfeit.seat] for forfeit in game.forfeits})

    def sum_up(self) -> None:
        terminal.say(f"Reused {counted(self.count, 'game')} from {self.old.path}.")
        if self.faulty:
            kept = ", ".join(f"{count:,} of {name}" for name, count in self.faulty.items())
            terminal.warn(
                f"old crashes or illegal moves were kept ({brief(kept, 200)}); "
                "if their cause is gone, such as a missing package, drop --reuse"
            )
