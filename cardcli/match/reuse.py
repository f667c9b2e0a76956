"""`--reuse`: taking from an old record the games that need not be played again.

No game is chosen by how it went. To play an entry's forfeits again and keep its other games would
raise its grade at every run, so an entry keeps all the games that it played, or none.
"""

import os
import pickle
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import groupby, islice
from tempfile import SpooledTemporaryFile
from time import monotonic

from cardcli.cards import TEXT
from cardcli.engine.referee import Outcome
from cardcli.entries.entry import FUNCTION
from cardcli.entries.fingerprint import may_read_files, named_files
from cardcli.errors import RETIRED, BadInput, RunFailed
from cardcli.match.backend import REUSED, Batch
from cardcli.match.schedule import Match
from cardcli.records.file import Reader
from cardcli.records.format import Discrepancy, RecordedGame, game_line
from cardcli.records.replay import Replay
from cardcli.system import terminal
from cardcli.wording import brief, counted, listed

# Plays the games of these numbers, which are about so many.
Play = Callable[[Iterable[int], int], Generator[Batch, None, None]]


class Reuse:
    """Reads the old record twice, a deal at a time: to see what it has, and then to copy that."""

    def __init__(self, old: Reader, match: Match) -> None:
        self.old = old
        self.match = match
        self.reused = 0
        self.faulty: Counter[str] = Counter()  # reused games with a fault, by who made it
        if not os.path.isfile(old.path):
            raise BadInput(f"--reuse reads {old.path} twice, so it must be a file")
        if old.header.game.name != match.game.name:
            raise BadInput(f"--reuse: {old.path} is a record of {old.header.game.name}; drop it")
        self.names: dict[str, str] = {}  # today's, by the old name of each unchanged bot
        difference = self._other_conditions()
        if difference:
            terminal.warn(f"{old.path} {difference}, so no game can be reused")
        else:
            self.names = self._with_same_data(self._unchanged_players())
            self._forget_those_with_new_limits()
        self._is_there = bytearray()  # by game number
        for number, _ in self._games():
            self._is_there += bytes(number - len(self._is_there)) + b"\1"
        self._waiting = self._games()
        if not difference:
            self._warn_of_version_1()
            self._warn_of_settings()

    def _other_conditions(self) -> str:
        old = self.old.header
        now = self.match.header()
        if old.game.rules != now.game.rules:
            return "has other house rules"
        if old.game_code != now.game_code:
            return "was played with other code for the game"
        if old.restrictions != now.restrictions:
            return f"was played {old.restrictions}"
        if old.rng != now.rng:
            return f"was played with `rng: {old.rng}`"
        if old.move_time > now.move_time:
            return "allowed a longer move_time"
        return ""

    def _with_same_data(self, names: dict[str, str]) -> dict[str, str]:
        """Only a folder's fingerprint covers data files. For the rest, their times must do."""
        played = os.path.getmtime(self.old.path)
        kept = set(names.values())
        for entry in self.match.everyone:
            if entry.name in kept and entry.root and entry.ignore:
                terminal.warn(f"{entry.name}: files under `ignore` are not compared")
            if entry.name not in kept or not may_read_files(entry):
                continue
            newer = [file.name for file in named_files(entry) if file.stat().st_mtime >= played]
            if newer:
                kept.remove(entry.name)
                what = f"{brief(listed(newer))} has changed, so its games are played again"
            else:
                what = "its games are kept, though any data files that it reads are not compared"
            terminal.warn(f"{entry.name}: {what}; enter a folder to have all its files compared")
        return {old: new for old, new in names.items() if new in kept}

    def _forget_those_with_new_limits(self) -> None:
        """An entry starts afresh if it forfeited under a limit that has changed since."""
        header = self.old.header
        changed = {}  # the setting, by the fault that it decides
        if header.move_time != self.match.setup.bot_time:
            changed["timeout"] = "move_time"
        if header.max_faults != self.match.max_faults:
            changed[RETIRED] = "max_faults"
        if not changed:
            return
        for game in self.old:
            for name, fault in zip(game.players, game.faults, strict=True):
                if fault in changed and name in self.names:
                    terminal.warn(
                        f"{self.names.pop(name)} forfeited under the old {changed[fault]}, "
                        "so all its games are played again"
                    )

    def _warn_of_version_1(self) -> None:
        players = self.old.header.players
        main_code_only = {self.names.get(each.name) for each in players if not each.fingerprint_v1}
        with_other_files = [
            entry.name
            for entry in self.match.everyone
            if entry.name in main_code_only and entry.fingerprint != entry.fingerprint_v1
        ]
        if with_other_files:
            terminal.warn(
                f"{self.old.path} is of version 1, so only the main code of "
                f"{brief(listed(with_other_files))} can be compared, and not their other files"
            )

    def _warn_of_settings(self) -> None:
        header = self.old.header
        match = self.match
        if header.move_time < match.setup.bot_time and self._is_there:
            terminal.warn(
                f"{self.old.path} had a move_time of {header.move_time:g} s; "
                "the games of entries that were never late are kept"
            )
        if header.seed != match.seed and not self._is_there:
            terminal.warn(f"{self.old.path} has another seed; leave `seed` out to take its cards")
        elif match.schedule == "shuffle":
            before = [self.names.get(each.name, each.name) for each in header.players]
            if before != [entry.name for entry in match.everyone]:
                terminal.warn(
                    "with other entries, `shuffle` reseats everybody; few games are reused"
                )

    def _unchanged_players(self) -> dict[str, str]:
        """Map old names to today's, for the bots whose code and params are the same."""
        players = self.old.header.players
        now = {entry.name: entry for entry in self.match.everyone if entry.kind != FUNCTION}
        before = {player.name for player in players}
        # A default name can change when another entry comes, as from `bot` to `ada`.
        renamed = [entry for entry in now.values() if entry.name not in before and entry.path]
        names = {}
        for player in players:
            if player.name in now:
                if player.is_same_bot(now[player.name].for_record()):
                    names[player.name] = player.name
                continue
            for entry in renamed:
                if player.is_same_bot(entry.for_record()):
                    names[player.name] = entry.name
                    renamed.remove(entry)
                    break
        return names

    def _games(self) -> Iterator[tuple[int, RecordedGame]]:
        """Yield the new number of each game that can be reused, and the game, in that order."""
        last_deal = 0
        for deal, games in groupby(self.old, lambda game: game.deal):
            if deal > last_deal and self.match.numbers_of(deal):
                last_deal = deal
                yield from self._games_of_deal(deal, games)

    def _games_of_deal(
        self, deal: int, games: Iterable[RecordedGame]
    ) -> Iterator[tuple[int, RecordedGame]]:
        places = {}  # in the file, by lineup
        with SpooledTemporaryFile(1 << 23) as file:  # One deal can have 200,000 games.
            for game in filter(self._is_usable, games):
                players = tuple(self.names[name] for name in game.players)
                places[players] = file.tell()
                pickle.dump(game._replace(players=players), file)
            if not places:
                return
            for number in self.match.numbers_of(deal):
                _, lineup = self.match.seating(number)
                players = tuple(entry.name for entry in lineup)
                if players in places:
                    file.seek(places.pop(players))
                    yield number, pickle.load(file)

    def _is_usable(self, game: RecordedGame) -> bool:
        # A retired entry was not run. Its kept faults will retire it again.
        if RETIRED in game.faults or game.purses is not None:
            return False
        return all(name in self.names for name in game.players) and self._has_same_cards(game)

    def _has_same_cards(self, game: RecordedGame) -> bool:
        dealt = (
            [TEXT[card] for card in self.match.pack(game.deal, place)]
            for place in range(self.match.game.packs_per_game())
        )
        # Each search goes on where the last one stopped: a round with no cut leaves no pack.
        return isinstance(game.packs, list) and all(pack in dealt for pack in game.packs)

    def play_the_rest(
        self, match: Match, numbers: range, play: Play
    ) -> Generator[Batch, None, None]:
        """Yield these games in order: from the old record where it has them, and else by `play`."""
        missing = (number for number in numbers if not self._has(number, match))
        count = len(numbers) - self._is_there[numbers.start : numbers.stop].count(1)
        next_number = numbers.start
        with closing(play(missing, max(count, 1))) as batches:
            for batch in batches:
                for played in batch.one_by_one():
                    number = played.outcomes[0].number
                    yield from self._copied(range(next_number, number), play)
                    yield played
                    next_number = number + 1
        yield from self._copied(range(next_number, numbers.stop), play)

    def games_from(self, first: int) -> int:
        """Count the games that the old record has at the table of game `first`, from it on."""
        return self._is_there[first :: self.match.table_count].count(1)

    def seconds_for_a_game(self) -> float:
        """Time the reading and checking of the first games, for `--dry-run`."""
        started = monotonic()
        count = 0
        for _, game in islice(self._games(), max(len(self.match.numbers_of(1)), 100)):
            count += 1
            with suppress(Discrepancy):
                game_line(Replay(self.match.game, game).verify(), game.number, game.deal)
        return (monotonic() - started) / max(count, 1)

    def _has(self, number: int, match: Match) -> bool:
        """Say whether the old record has this game, and none of its players has been retired."""
        if number >= len(self._is_there) or not self._is_there[number]:
            return False
        if not match.retired:
            return True
        _, lineup = match.seating(number)
        return match.retired.isdisjoint(entry.name for entry in lineup)

    def _copied(self, numbers: range, play: Play) -> Iterator[Batch]:
        """Yield games that the old record has. They must be asked for in rising order."""
        batch = Batch(origin=REUSED)
        for number in numbers:
            game = self._read_on_to(number)
            try:
                referee = Replay(self.match.game, game).verify()
            except Discrepancy as error:
                if batch.outcomes:
                    yield batch
                    batch = Batch(origin=REUSED)
                terminal.warn(f"{error}; so it is played again")
                yield from play([number], 1)
                continue
            batch.add(referee, number, game.deal, recorded=True)
            # A fault may retire an entry, which changes what is wanted after it.
            if referee.forfeits or len(batch.lines) == 200 or number == numbers[-1]:
                yield batch
                batch = Batch(origin=REUSED)

    def _read_on_to(self, wanted: int) -> RecordedGame:
        for number, game in self._waiting:
            if number == wanted:
                return game
            if number > wanted:
                break
        raise RunFailed(f"--reuse: {self.old.path} has changed during the run")

    def count(self, outcomes: Sequence[Outcome]) -> None:
        """Count games that the run has taken from the old record."""
        self.reused += len(outcomes)
        for game in outcomes:
            self.faulty.update({game.players[forfeit.seat] for forfeit in game.forfeits})

    def sum_up(self) -> None:
        terminal.say(f"Reused {counted(self.reused, 'game')} from {self.old.path}.")
        if self.faulty:
            kept = ", ".join(f"{count:,} of {name}" for name, count in self.faulty.items())
            terminal.warn(
                f"old forfeits were kept ({brief(kept, 200)}); if their cause is gone, "
                "such as a missing package or a busy machine, drop --reuse"
            )
