"""One game at a shared table, moved on by typed lines, timers and robots."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from cardcli import terminal
from cardcli.engine import Referee, stand_in
from cardcli.errors import Fault
from cardcli.lobby.guest import Guest
from cardcli.lobby.robots import Coach, Robots
from cardcli.lobby.setup import Plan
from cardcli.prompt import Prompt

_WARNING_SECONDS = 15


class Host(Protocol):
    """The table, as its game sees it."""

    number: int
    plan: Plan
    robots: Robots
    coach: Coach

    def everyone(self) -> list[Guest]: ...

    def tell(self, text: str) -> None: ...

    def leave(self, guest: Guest, how: str) -> None: ...

    def finish(self, bout: "Bout") -> None: ...


class Bout:
    def __init__(
        self, table: Host, referee: Referee, seats: dict[Guest, int], seeds: Sequence[str]
    ) -> None:
        self.table, self.referee, self.seats, self.seeds = table, referee, seats, seeds
        self.game, self.state = referee.game, referee.state
        self.story: list[str] = []
        self.stand_ins: dict[int, Callable[[Any], Any]] = {}
        if self.game.croupiers:  # the house
            self.stand_ins[0] = stand_in(self.game, seeds[0])
        self.prompt: Prompt | None = None  # of the person to move
        self.hinted: asyncio.Future[str] | None = None
        self.awaited: list[asyncio.Handle | asyncio.Future[Any]] = []  # for this turn

    def begin(self) -> None:
        self._show_all()
        self._next_turn()

    def stop_waiting(self) -> None:
        for each in self.awaited:
            each.cancel()
        self.awaited, self.prompt, self.hinted = [], None, None

    def go_on_without(self, guest: Guest) -> None:
        if self.seats.pop(guest, -1) == self.state.turn:
            self._next_turn()

    def show(self, guest: Guest) -> None:
        guest.send(self.game.picture(self.state, self.seats.get(guest), self.referee.names))

    def hear(self, guest: Guest, line: str) -> None:
        """Whatever the local prompt takes."""
        seat = self.seats.get(guest)
        if self.prompt is None or seat != self.prompt.seat:
            guest.send(Prompt(self.referee, seat, self.story).feed(line))
        elif line.lower() == "hint":
            self._hint(guest, self.prompt)
        elif reply := self.prompt.feed(line):
            guest.send(f"{reply}\n{self.prompt.question()}:")
        else:
            guest.lines.tokens += 1  # a move is never a flood: it has to wait for its turn
            self._move(self.prompt.move)

    def _hint(self, guest: Guest, prompt: Prompt) -> None:
        def pass_on(hint: "asyncio.Future[str]") -> None:
            if self.prompt is prompt:
                guest.send(f"{hint.result()}\n{prompt.question()}:")

        if self.hinted is None:
            self.hinted = self.table.coach.hint(self.game, prompt.view)
            self.awaited.append(self.hinted)
        self.hinted.add_done_callback(pass_on)

    def _show_all(self) -> None:
        """The person to move gets a picture with their prompt."""
        for guest in self.table.everyone():
            if self.seats.get(guest) != self.state.turn:
                self.show(guest)

    def _next_turn(self) -> None:
        self.stop_waiting()
        if (seat := self.state.turn) is None:
            self.table.finish(self)
        elif guest := next((each for each, own in self.seats.items() if own == seat), None):
            self.prompt = Prompt(self.referee, seat, self.story)
            guest.send(f"\n{self.prompt.picture()}\n{self.prompt.question()}:")
            self._start_clock(guest)
        elif seat in self.stand_ins:
            self._move(self.stand_ins[seat](self.state.view(seat)))
        elif self.table.plan.drop_in:
            self._move(self.game.absent(self.state.view(seat)))
        else:
            self.awaited.append(thought := self.table.robots.choose(self.state.view(seat)))
            thought.add_done_callback(lambda _: self._robot_answered(seat, thought))

    def _start_clock(self, guest: Guest) -> None:
        def run_out() -> None:
            guest.send("Your time ran out, so you have left the table. `join N` sits you again.")
            self.table.leave(guest, "ran out of time")

        if limit := self.table.plan.move_time:
            later, left = asyncio.get_running_loop().call_later, min(_WARNING_SECONDS, limit / 2)
            warning = f"Hurry: {left:g} s left for your move."
            self.awaited += later(limit - left, guest.send, warning), later(limit, run_out)

    def _robot_answered(self, seat: int, thought: "asyncio.Future[Any]") -> None:
        if thought not in self.awaited:  # the game was abandoned
            return
        try:
            if isinstance(answer := thought.result(), Fault):
                raise answer
            if answer is not None:
                return self._move(answer)
        except Fault as fault:
            forfeited = f"{self.referee.names[seat]} forfeited ({fault.kind})"
            terminal.say(f"Table {self.table.number}: {forfeited}: {fault.cause}.")
            self.table.tell(f"{forfeited}.")  # the cause may name its cards
            self.referee.forfeit(seat, fault.kind)
            self.table.robots.dismiss(seat)
        self.stand_ins[seat] = stand_in(self.game, self.seeds[seat])
        self._next_turn()

    def _move(self, answer: Any) -> None:
        self.referee.move(answer)
        self.story.append(self.game.narrate(self.state, self.referee.names))
        self.table.tell(self.story[-1])
        if self.state.turn is not None and self.game.is_new_round(self.state):
            self._show_all()
        self._next_turn()
