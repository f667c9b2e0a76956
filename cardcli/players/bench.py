"""The bots of one process, kept loaded or running between games."""

from collections.abc import Collection, Sequence
from time import monotonic

from cardcli.errors import Fault
from cardcli.game import Game
from cardcli.players.bot import Bot, Voice
from cardcli.players.entry import COMMAND, Entry
from cardcli.players.program import Isolated, Program
from cardcli.players.strategy import Strategy
from cardcli.players.watch import Watch

MOST_RUNNING = 32
GRACE = 0.5  # seconds for programs to quit when their input ends


class Bench:
    def __init__(
        self,
        game: Game,
        move_time: float | None,
        voice: Voice,
        watch: Watch | None = None,
        debug: bool = False,
    ) -> None:
        self.game, self.move_time, self.voice, self.debug = game, move_time, voice, debug
        self.watch = watch or Watch()
        self.bots: dict[tuple[str, int, bool], Bot] = {}
        self.programs: dict[Program, None] = {}  # the longest idle first

    def seat(self, entries: Sequence[Entry], isolated: Collection[str] = ()) -> list[Bot]:
        """A bot for each entry. One that plays two seats gets two copies."""
        names = [entry.name for entry in entries]
        table = []
        for place, entry in enumerate(entries):
            apart = not self.debug and (entry.isolate or entry.name in isolated)
            key = entry.name, names[:place].count(entry.name), apart
            if key not in self.bots:
                self.bots[key] = self._new(entry, apart)
            table.append(bot := self.bots[key])
            if isinstance(bot, Program):
                self.programs.pop(bot, None)
                self.programs[bot] = None
        self._retire(len(self.programs) - MOST_RUNNING)
        return table

    def _new(self, entry: Entry, apart: bool) -> Bot:
        if entry.kind != COMMAND and not apart:
            move_time = self.move_time if self.watch.watched else None
            return Strategy(entry, self.game, move_time, self.voice, self.watch)
        kind = Program if entry.kind == COMMAND else Isolated
        program = kind(entry, self.game, self.move_time, self.voice, self.watch)
        program.echo, program.make_room = self.debug, self._make_room
        return program

    def admit(self, entry: Entry) -> Fault | None:
        """Why the entry cannot be started, if it cannot."""
        (bot,) = self.seat([entry])
        try:
            bot.prepare()
        except Fault as fault:
            bot.close()
            return fault
        return None

    def _make_room(self) -> bool:
        """Stop the program that has been idle longest. False if none is idle."""
        for program in self.programs:
            if program.child and not program.playing:
                program.close(GRACE)
                return True
        return False

    def _retire(self, count: int) -> None:
        if count <= 0:
            return
        leaving = list(self.programs)[:count]
        for program in leaving:
            if program.child:
                program.child.hang_up()
        deadline = monotonic() + GRACE
        for program in leaving:
            program.close(deadline - monotonic())
            del self.programs[program]

    def close(self) -> None:
        self._retire(len(self.programs))
