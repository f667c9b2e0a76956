"""A game at a shared table is moved on by typed lines, timers and robots."""

import asyncio
import math
import re
from typing import Protocol, cast

from cardcli.engine.game import BankingGame, BankingState, Display
from cardcli.engine.prompt import COMMANDS, Prompt
from cardcli.engine.referee import Referee
from cardcli.errors import Fault
from cardcli.lobby.adviser import Adviser
from cardcli.lobby.config import TableConfig
from cardcli.lobby.guest import Guest
from cardcli.lobby.robots import Robots
from cardcli.system import terminal
from cardcli.wording import wrapped

HOW_TO_TALK = "To talk to the table, type `say` and then your words."
_WARNING_SECONDS = 15
_Awaited = asyncio.Handle | asyncio.Future[object] | asyncio.Future[str]


def _is_talk(line: str) -> bool:
    return line.lower() not in COMMANDS and bool(re.search(r"[^\W\d]{2}", line))


class LiveTable(Protocol):
    """This is the table, as its game sees it."""

    number: int
    config: TableConfig
    robots: Robots
    hints: Adviser

    def everyone(self) -> list[Guest]: ...

    def leave(self, guest: Guest, how: str) -> None: ...

    def finish(self, live: "LiveGame") -> None: ...


class LiveGame:
    """A LiveGame waits for the seat to move, and is the referee's audience."""

    def __init__(self, table: LiveTable, referee: Referee, seats: dict[Guest, int]) -> None:
        self.table = table
        self.referee = referee
        self.seats = seats
        self.game = referee.game
        self.state = referee.state
        referee.audience = self
        if isinstance(self.game, BankingGame):
            referee.seat_stand_in(0)  # the house, unless a person holds the bank
        self.prompt: Prompt | None = None  # of the person to move
        self.hinted: asyncio.Future[str] | None = None
        self.helped: set[str] = set()  # the names of those who have had a hint
        self.awaited: list[_Awaited] = []  # for this turn

    def begin(self) -> None:
        self.new_round()
        self._tell_turn(self.table.everyone())
        self._next_turn()

    def stop_waiting(self) -> None:
        for each in self.awaited:
            each.cancel()
        self.awaited = []
        self.prompt = None
        self.hinted = None

    def go_on_without(self, guest: Guest) -> None:
        seat = self.seats.pop(guest, -1)
        if seat == 0 and self.game.has_bank:
            cast(list[str], self.referee.labels)[0] = self.game.house
        if seat == self.state.turn:
            self._next_turn()

    def show(self, guest: Guest) -> None:
        display = self._display(guest)
        if self.prompt and self.prompt.seat == self.seats.get(guest):
            guest.send(f"\n{self.prompt.table()}\n{display.question()}:")
        else:
            guest.send(display.table(self.seats.get(guest)))
            self._tell_turn([guest])

    def will_time(self, guest: Guest) -> bool:
        """Say whether a clock is sure to run out on a guest who stays silent."""
        if guest not in self.seats or self.table.config.setup.people_time == math.inf:
            return False
        is_croupier = self.game.has_bank and self.seats[guest] == 0
        return not is_croupier or self.state.turn == 0

    def has_more_moves(self, guest: Guest) -> bool:
        """Say whether a guest has been shown only a part of the list of their moves."""
        prompt = self.prompt
        return bool(prompt and prompt.seat == self.seats.get(guest) and prompt.unlisted)

    def _display(self, guest: Guest) -> Display:
        self.referee.display.width = guest.width
        return self.referee.display

    def _tell_turn(self, guests: list[Guest]) -> None:
        seat = self.state.turn
        if seat is not None:
            for guest in guests:
                if self.seats.get(guest) != seat:
                    guest.send(f"It is {self.referee.names[seat]}'s turn.")

    def hear(self, guest: Guest, line: str) -> None:
        """Answer a line, which may be anything that the local prompt takes."""
        seat = self.seats.get(guest)
        self.referee.display.width = guest.width
        if line.lower() == "hint" and not self.table.config.hints:
            guest.send("This table has no hints.")
        elif self.prompt is None or seat != self.prompt.seat:
            reply = Prompt(self.referee, seat).feed(line)
            guest.send(f"{reply}\n{HOW_TO_TALK}" if _is_talk(line) else reply)
            self._tell_turn([guest])
        elif line.lower() == "hint":
            self._hint(guest, self.prompt)
        else:
            self._hear_move(guest, self.prompt, line)

    def _hear_move(self, guest: Guest, prompt: Prompt, line: str) -> None:
        prompt.display.earlier_moves = guest.moves
        reply = prompt.feed(line, guest.at_terminal)
        if reply:
            return guest.send(f"{reply}\n{self.referee.display.question()}:")
        if guest.connection:  # a move is never a flood: it has to wait for its turn
            guest.connection.lines.allowed += 1
        guest.missed.clear()
        guest.moves.append(str(prompt.move))
        self._move(prompt.move)

    def _hint(self, guest: Guest, prompt: Prompt) -> None:
        def pass_on(hint: "asyncio.Future[str]") -> None:
            if self.prompt is prompt:
                text = wrapped(hint.result(), guest.width)
                guest.send(f"{text}\n{prompt.display.question()}:")

        if self.hinted is None:
            view = self.state.view(self.seats[guest]).to_json()
            self.hinted = self.table.hints.ask(self.game.hint, view, self.referee.names)
            self.awaited.append(self.hinted)
            if self.game.hints_help:
                self.helped.add(guest.name)
            if len(self.seats) > 1:
                self.tell(f"{guest.name} asked for a hint.")
        self.hinted.add_done_callback(pass_on)

    def tell(self, text: str) -> None:
        for guest in self.table.everyone():
            if self.game.has_bank:
                guest.tell_in_steps(text)
            else:
                guest.tell(text)

    def new_round(self) -> None:
        """The person to move gets the table with their prompt."""
        for guest in self.table.everyone():
            if self.seats.get(guest) != self.state.turn:
                guest.send(self._display(guest).table(self.seats.get(guest)))

    def _show_watchers(self) -> None:
        """Show what lies on the table to those with no seat, unless they have just seen it all."""
        display = self.referee.display
        watchers = [guest for guest in self.table.everyone() if guest not in self.seats]
        if not watchers or not self.state.log or display.round_ended():
            return
        line = display.table_in_short()
        if line:
            for guest in watchers:
                guest.send_unless_behind(line)

    def _next_turn(self) -> None:
        self.stop_waiting()
        seat = self.state.turn
        if seat is None:
            return self.table.finish(self)
        guest = self._guest_in(seat)
        if guest:
            self.prompt = Prompt(self.referee, seat)
            self.show(guest)
            self._start_clock(guest)
            self._show_watchers()
        elif seat in self.referee.stand_ins:
            self._move(self.referee.stand_in_move(seat))
        elif isinstance(self.game, BankingGame):
            self._move_for_absent_punter()
        else:
            thought = self.table.robots.choose(self.state, seat)
            self.awaited.append(thought)
            thought.add_done_callback(lambda _: self._robot_answered(seat, thought))

    def _guest_in(self, seat: int) -> Guest | None:
        return next((guest for guest, own in self.seats.items() if own == seat), None)

    def _move_for_absent_punter(self) -> None:
        move = cast(BankingState, self.state).absent_move()
        if move == "leave":  # the table has been told
            self.referee.audience = None
        self.referee.move(move)
        self.referee.audience = self
        self._next_turn()

    def _start_clock(self, guest: Guest) -> None:
        def run_out() -> None:
            guest.tell("Your time ran out, so you have left the table. Type `join N` to come back.")
            self.table.leave(guest, "ran out of time")
            if not guest.connection:
                guest.forget(guest)

        limit = self.table.config.setup.people_time
        if limit < math.inf:
            later = asyncio.get_running_loop().call_later
            left = min(_WARNING_SECONDS, limit / 2)
            warning = f"Hurry: {left:g} s left for your move."
            if guest.connection:  # the time starts when they see the question
                limit += guest.connection.delay
            self.awaited += later(limit - left, guest.send, warning), later(limit, run_out)

    def _robot_answered(self, seat: int, thought: "asyncio.Future[object]") -> None:
        if thought not in self.awaited:  # the game was abandoned
            return
        try:
            answer = thought.result()
            if isinstance(answer, Fault):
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
