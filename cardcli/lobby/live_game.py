"""One game at a shared table, moved on by typed lines, timers and robots."""

import asyncio
import math
from typing import Protocol, cast

from cardcli.engine.game import BankingGame, BankingState, Display
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
from cardcli.errors import Fault
from cardcli.lobby.config import TableConfig
from cardcli.lobby.guest import Guest
from cardcli.lobby.robots import Hints, Robots
from cardcli.system import terminal
from cardcli.wording import wrapped

_WARNING_SECONDS = 15
_Awaited = asyncio.Handle | asyncio.Future[object] | asyncio.Future[str]


class LiveTable(Protocol):
    """The table, as its game sees it."""

    number: int
    config: TableConfig
    robots: Robots
    hints: Hints

    def everyone(self) -> list[Guest]: ...

    def tell(self, text: str) -> None: ...

    def leave(self, guest: Guest, how: str) -> None: ...

    def finish(self, live: "LiveGame") -> None: ...


class LiveGame:
    """Waits for the seat to move, and is the referee's audience."""

    def __init__(self, table: LiveTable, referee: Referee, seats: dict[Guest, int]) -> None:
        self.table = table
        self.referee = referee
        self.seats = seats
        self.game = referee.game
        self.state = referee.state
        referee.audience = self
        if isinstance(self.game, BankingGame):
            referee.seat_stand_in(0)  # the house
        self.prompt: Prompt | None = None  # of the person to move
        self.hinted: asyncio.Future[str] | None = None
        self.awaited: list[_Awaited] = []  # for this turn

    def begin(self) -> None:
        self.new_round()
        self._next_turn()

    def stop_waiting(self) -> None:
        for each in self.awaited:
            each.cancel()
        self.awaited = []
        self.prompt = None
        self.hinted = None

    def go_on_without(self, guest: Guest) -> None:
        if self.seats.pop(guest, -1) == self.state.turn:
            self._next_turn()

    def show(self, guest: Guest) -> None:
        guest.send(self._display(guest).table(self.seats.get(guest)))
        self._tell_turn([guest])

    def _display(self, guest: Guest) -> Display:
        self.referee.display.width = guest.width
        return self.referee.display

    def _tell_turn(self, guests: list[Guest]) -> None:
        if (seat := self.state.turn) is not None:
            for guest in guests:
                if self.seats.get(guest) != seat:
                    guest.send(f"It is {self.referee.names[seat]}'s turn.")

    def hear(self, guest: Guest, line: str) -> None:
        """Whatever the local prompt takes."""
        seat = self.seats.get(guest)
        self.referee.display.width = guest.width
        if self.prompt is None or seat != self.prompt.seat:
            guest.send(Prompt(self.referee, seat).feed(line))
            self._tell_turn([guest])
        elif line.lower() == "hint":
            self._hint(guest, self.prompt)
        elif reply := self.prompt.feed(line):
            guest.send(f"{reply}\n{self.referee.display.question()}:")
        else:
            guest.lines.tokens += 1  # a move is never a flood: it has to wait for its turn
            self._move(self.prompt.move)

    def _hint(self, guest: Guest, prompt: Prompt) -> None:
        def pass_on(hint: "asyncio.Future[str]") -> None:
            if self.prompt is prompt:
                text = wrapped(hint.result(), prompt.display.width)
                guest.send(f"{text}\n{prompt.display.question()}:")

        if self.hinted is None:
            self.hinted = self.table.hints.hint(self.game, self.state)
            self.awaited.append(self.hinted)
        self.hinted.add_done_callback(pass_on)

    def tell(self, text: str) -> None:
        self.table.tell(text)

    def new_round(self) -> None:
        """The person to move gets the table with their prompt."""
        for guest in self.table.everyone():
            if self.seats.get(guest) != self.state.turn:
                guest.send(self._display(guest).table(self.seats.get(guest)))

    def _next_turn(self) -> None:
        self.stop_waiting()
        if (seat := self.state.turn) is None:
            self.table.finish(self)
        elif guest := next((each for each, own in self.seats.items() if own == seat), None):
            self.prompt = Prompt(self.referee, seat)
            self.referee.display.width = guest.width
            guest.send(f"\n{self.prompt.table()}\n{self.referee.display.question()}:")
            self._start_clock(guest)
            self._tell_turn(self.table.everyone())
        elif seat in self.referee.stand_ins:
            self._move(self.referee.stand_in_move(seat))
        elif isinstance(self.game, BankingGame):
            self._move(cast(BankingState, self.state).absent_move())
        else:
            self._tell_turn(self.table.everyone())
            self.awaited.append(thought := self.table.robots.choose(self.state, seat))
            thought.add_done_callback(lambda _: self._robot_answered(seat, thought))

    def _start_clock(self, guest: Guest) -> None:
        def run_out() -> None:
            guest.send("Your time ran out, so you have left the table. Type `join N` to come back.")
            self.table.leave(guest, "ran out of time")

        if (limit := self.table.config.setup.people_time) < math.inf:
            later = asyncio.get_running_loop().call_later
            left = min(_WARNING_SECONDS, limit / 2)
            warning = f"Hurry: {left:g} s left for your move."
            self.awaited += later(limit - left, guest.send, warning), later(limit, run_out)

    def _robot_answered(self, seat: int, thought: "asyncio.Future[object]") -> None:
        if thought not in self.awaited:  # the game was abandoned
            return
        try:
            if isinstance(answer := thought.result(), Fault):
                raise answer
            if answer is not None:
                return self._move(answer)
            self.referee.seat_stand_in(seat)
        except Fault as fault:
            self.referee.forfeit(seat, fault.kind, fault.recorded)
            terminal.say(
                f"Table {self.table.number}: {self.referee.story[-1]} Cause: {fault.cause}."
            )
            self.table.robots.dismiss(seat)
        self._next_turn()

    def _move(self, answer: object) -> None:
        self.referee.move(answer)
        self._next_turn()
