"""One shared table: its games, one after another, moved on by lines, timers and robots."""

import asyncio
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from cardcli import terminal
from cardcli.cards import Cards
from cardcli.chance import derive, shuffled
from cardcli.engine import Referee, stand_in
from cardcli.errors import Fault
from cardcli.lobby.book import Book
from cardcli.lobby.guest import Guest
from cardcli.lobby.robots import Coach, Robots
from cardcli.lobby.seating import Seating
from cardcli.lobby.setup import Plan
from cardcli.prompt import Prompt


class Table:
    def __init__(self, number: int, plan: Plan, seed: str, folder: Path | None, coach: Coach):
        self.number, self.plan, self.coach = number, plan, coach
        game, rules = self.game, _ = plan.game, plan.rules
        self.seed = derive(seed, f"table {number}")
        self.apart = apart = int(bool(game.croupiers))  # the house has seat 0
        self.seating: Seating[Guest] = Seating(
            plan.capacity,
            lambda people: game.table_for(people + apart, rules) - apart,
            len(set(game.sides(plan.seats, rules))) < plan.seats,
            plan.drop_in,
        )
        self.robots, self.book = Robots(game), Book(folder, number, plan, self.seed)
        self.games = self.deals = 0  # finished, and dealt
        self.totals: Counter[str] = (
            Counter()
        )  # of this company; or the chips won since sitting down
        self.referee: Referee | None = None
        self.story: list[str] = []
        self.stand_ins: dict[int, Callable[[Any], Any]] = {}
        self.prompt: Prompt | None = None  # of the person to move
        self.hinted: asyncio.Future[str] | None = None
        self.awaited: list[asyncio.Handle | asyncio.Future[Any]] = []  # all cancelled by a move

    # Coming and going

    def tell(self, text: str) -> None:
        for guest in self.seating.everyone:
            guest.send(text)

    def sit(self, guest: Guest) -> None:
        self.tell(
            f"{guest.name} sits down." if self.has_room() else f"{guest.name} joins the queue."
        )
        if self.seating.sit(guest):
            if self.referee:
                self.tell(f"A robot gives way to {guest.name}, so the game restarts.")
            self._deal()
        else:
            self._tell_place(guest)
            self._show(guest)

    def has_room(self) -> bool:
        return len(self.seating.sitters) < self.plan.capacity

    def watch(self, guest: Guest) -> None:
        self.tell(f"{guest.name} is watching.")
        self.seating.watch(guest)
        guest.send(f"You are watching table {self.number}. `sit` asks for a seat.")
        self._show(guest)

    def leave(self, guest: Guest, how: str = "left") -> None:
        seating, to_move = self.seating, self.referee and self._guest(self.referee.state.turn)
        moving_up = [each for each in seating.queue if each is not guest]
        if guest in seating.observers or guest in seating.queue:
            ahead = seating.queue.index(guest) if guest in seating.queue else len(moving_up)
            moving_up = moving_up[ahead:]
        restart = seating.leave(guest)
        if self.plan.drop_in:
            self.totals.pop(guest.name, None)
        self.tell(
            f"{guest.name} {how}"
            + (", so the game restarts." if restart and seating.sitters else ".")
        )
        for each in moving_up:
            self._tell_place(each)
        if restart:
            self._deal()
        elif to_move is guest:
            self._next_turn()

    def _tell_place(self, guest: Guest) -> None:
        if guest in (queue := self.seating.queue):
            guest.send(f"The table is full. You are number {queue.index(guest) + 1} in the queue.")
        else:
            guest.send(f"You have a seat in the next {'round' if self.plan.drop_in else 'game'}.")

    def _show(self, guest: Guest) -> None:
        if self.referee:
            guest.send(self.game.picture(self.referee.state, self._seat(guest), self.referee.names))

    def _seat(self, guest: Guest) -> int | None:
        playing = self.seating.playing
        return playing.index(guest) + self.apart if guest in playing else None

    def _guest(self, seat: int | None) -> Guest | None:
        return (
            None if seat is None or seat < self.apart else self.seating.playing[seat - self.apart]
        )

    # Playing

    def hear(self, guest: Guest, line: str) -> None:
        """Whatever the local prompt takes."""
        if self.referee is None:
            guest.send("No game is being played here. `sit` starts one.")
        elif self.prompt is None or self._guest(self.prompt.seat) is not guest:
            guest.send(Prompt(self.referee, self._seat(guest), self.story).feed(line))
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
            self.hinted = self.coach.hint(self.game, prompt.view)
            self.awaited.append(self.hinted)
        self.hinted.add_done_callback(pass_on)

    def _deal(self) -> None:
        self._stop_waiting()
        plan, game, seating = self.plan, self.game, self.seating
        playing = seating.begin()
        if not playing or not (plan.drop_in or seating.finished):
            self.totals.clear()
        if not playing:
            self.referee = None
            return self.robots.start({}, plan.rules, [])
        self.deals += 1
        # A robot keeps its name as the lead passes.
        robots = iter(plan.robots)
        seated = seating.in_turn([guest or next(robots) for guest in seating.company])
        names = [game.stand_in] * self.apart + [each.name for each in seated]
        seeds = [derive(self.seed, f"game {self.deals} seat {seat}") for seat in range(len(names))]
        bank, purse, _ = game.chips(plan.rules)
        purses = [(purse if seat else bank) + self.totals[name] for seat, name in enumerate(names)]
        self.referee = Referee(
            game, plan.rules, names, self._pack, purses if plan.drop_in else None
        )
        self.story, self.stand_ins = [], {0: stand_in(game, seeds[0])} if self.apart else {}
        entries = {seat: each for seat, each in enumerate(seated) if not isinstance(each, Guest)}
        self.robots.start(entries, plan.rules, seeds)
        self.tell(f"\n{'Round' if plan.drop_in else 'Game'} {self.games + 1}: {', '.join(names)}.")
        self._show_all()
        self._next_turn()

    def _pack(self, _: int) -> Cards:
        if deck := self.plan.deck:
            return deck[(self.deals - 1) % len(deck)]
        rng = Random(derive(self.seed, f"pack {self.deals}"))
        return tuple(shuffled(self.game.pack(self.plan.rules), rng))

    def _show_all(self) -> None:
        """The person to move gets a picture with their prompt."""
        assert self.referee
        for guest in self.seating.everyone:
            if guest is not self._guest(self.referee.state.turn):
                self._show(guest)

    def _next_turn(self) -> None:
        self._stop_waiting()
        assert self.referee
        state = self.referee.state
        if (seat := state.turn) is None:
            self._finish(self.referee)
        elif guest := self._guest(seat):
            self.prompt = Prompt(self.referee, seat, self.story)
            guest.send(f"\n{self.prompt.picture()}\n{self.prompt.question()}:")
            self._start_clock(guest)
        elif seat in self.stand_ins:
            self._move(self.stand_ins[seat](state.view(seat)))
        elif self.plan.drop_in:
            self._move(self.game.absent(state.view(seat)))
        else:
            self.awaited.append(thought := self.robots.choose(state.view(seat)))
            thought.add_done_callback(lambda _: self._robot_answered(seat, thought))

    def _start_clock(self, guest: Guest) -> None:
        def run_out() -> None:
            guest.send(
                "Your time ran out, so you have left the table. `join N` takes a seat again."
            )
            self.leave(guest, "ran out of time")

        if limit := self.plan.move_time:
            later, left = asyncio.get_running_loop().call_later, min(15, limit / 2)
            warning = f"Hurry: {left:g} s left for your move."
            self.awaited += later(limit - left, guest.send, warning), later(limit, run_out)

    def _robot_answered(self, seat: int, thought: "asyncio.Future[Any]") -> None:
        if thought not in self.awaited or self.referee is None:
            return  # the game has restarted
        try:
            if isinstance(answer := thought.result(), Fault):
                raise answer
            if answer is not None:
                return self._move(answer)
        except Fault as fault:
            name = self.referee.names[seat]
            terminal.say(f"Table {self.number}: {name} forfeits ({fault.kind}): {fault.cause}.")
            self.tell(f"{name} forfeited ({fault.kind}).")  # the cause may name its cards
            self.referee.forfeit(seat, fault.kind)
            self.robots.dismiss(seat)
        self.stand_ins[seat] = stand_in(self.game, f"{self.seed} {self.deals} {seat}")
        self._next_turn()

    def _move(self, answer: Any) -> None:
        assert self.referee
        self.referee.move(answer)
        state = self.referee.state
        self.story.append(self.game.narrate(state, self.referee.names))
        self.tell(self.story[-1])
        if state.turn is not None and self.game.is_new_round(state):
            self._show_all()
        self._next_turn()

    def _finish(self, referee: Referee) -> None:
        outcome = referee.outcome(self.games + 1, self.deals)
        if referee.packs:  # else everyone left before a card was shown
            self.games += 1
            self.book.add(referee, self.games, self.deals)
        self.seating.finish()
        self.robots.end(outcome.scores)
        for seat, name in enumerate(outcome.players):
            if not self.plan.drop_in or seat < self.apart or self._guest(seat):
                self.totals[name] += outcome.scores[seat]
        if self.plan.drop_in:
            self._settle_up()
        else:
            totals = ", ".join(f"{name} {total}" for name, total in self.totals.most_common())
            closing = self.game.closing(referee.state, referee.names)
            self.tell(f"\n{closing}\n{outcome.verdict()}\nTotals: {totals}.")
        self._deal()

    def _settle_up(self) -> None:
        """S5 and S11, between rounds."""
        bank, purse, least = self.game.chips(self.plan.rules)
        self.seating.playing = []
        self.referee = None
        for guest in self.seating.seated:
            if purse + self.totals[guest.name] < least:
                guest.send(
                    "You cannot pay the minimum stake. `sit` starts you again with a new purse."
                )
                self.leave(guest, "has no chips left")
                self.seating.watch(guest)
        if bank + self.totals[self.game.stand_in] < least:
            self.tell("The bank is broken. The house opens a new one.")
            del self.totals[self.game.stand_in]

    def _stop_waiting(self) -> None:
        for each in self.awaited:
            each.cancel()
        self.awaited, self.prompt, self.hinted = [], None, None

    def close(self) -> None:
        self._stop_waiting()
        self.referee, self.seating.playing = None, []
        self.robots.close()
        self.book.close()
