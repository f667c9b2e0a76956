"""One shared table: people coming and going, and one game following another."""

from collections import Counter
from pathlib import Path

from cardcli.cards import Cards
from cardcli.chance import derive, seat_seeds, seeded_shuffle
from cardcli.engine import Referee
from cardcli.lobby.book import Book
from cardcli.lobby.bout import Bout
from cardcli.lobby.guest import Guest
from cardcli.lobby.robots import Coach, Robots
from cardcli.lobby.seating import Seating
from cardcli.lobby.setup import Plan


class Table:
    def __init__(self, number: int, plan: Plan, seed: str, folder: Path | None, coach: Coach):
        self.number, self.plan, self.coach = number, plan, coach
        self.game = game = plan.game
        self.seed = derive(seed, f"table {number}")
        self.house = [game.stand_in] if game.croupiers else []  # it has seat 0
        self.seating: Seating[Guest] = Seating(
            plan.capacity,
            lambda people: game.table_for(people + len(self.house), plan.rules) - len(self.house),
            teams=len(set(game.sides(plan.seats, plan.rules))) < plan.seats,
            drop_in=plan.drop_in,
        )
        self.robots, self.book = Robots(game, coach.launcher), Book(folder, number, plan, self.seed)
        self.bout: Bout | None = None
        self.games = self.deals = 0  # finished, and dealt
        self.totals: Counter[str] = Counter()  # the points of this company
        self.purses: dict[Guest | None, int] = {}  # of those who have staked; None is the bank

    def everyone(self) -> list[Guest]:
        return self.seating.everyone

    def tell(self, text: str) -> None:
        for guest in self.everyone():
            guest.send(text)

    def sit(self, guest: Guest) -> None:
        full = len(self.seating.sitters) >= self.plan.capacity
        self.tell(f"{guest.name} {'joins the queue' if full else 'sits down'}.")
        if self.seating.sit(guest):
            if self.bout:
                self.tell(f"A robot gives way to {guest.name}, so the game restarts.")
            self._deal()
        elif self.bout:
            self._tell_place(guest)
            self.bout.show(guest)

    def watch(self, guest: Guest) -> None:
        self.tell(f"{guest.name} is watching.")
        self.seating.watch(guest)
        guest.send(f"You are watching table {self.number}. `sit` asks for a seat.")
        if self.bout:
            self.bout.show(guest)

    def leave(self, guest: Guest, how: str) -> None:
        seating = self.seating
        place = seating.everyone.index(guest)
        moving_up = seating.sitters[max(place + 1, self.plan.capacity) :]
        restart = seating.leave(guest)
        self.purses.pop(guest, None)
        so = ", so the game restarts" if restart and seating.sitters else ""
        self.tell(f"{guest.name} {how}{so}.")
        for each in moving_up:
            self._tell_place(each)
        if restart:
            self._deal()
        elif self.bout:
            self.bout.go_on_without(guest)

    def _tell_place(self, guest: Guest) -> None:
        if guest in (queue := self.seating.queue):
            guest.send(f"The table is full. You are number {queue.index(guest) + 1} in the queue.")
        else:
            guest.send(f"You have a seat in the next {'round' if self.plan.drop_in else 'game'}.")

    def _deal(self) -> None:
        plan, seating = self.plan, self.seating
        self._abandon()
        playing = seating.begin()
        if not seating.finished:
            self.totals.clear()
        if not playing:
            self.purses.clear()
            return self.robots.start({}, plan.rules, [])
        self.deals += 1
        robots = iter(plan.robots)  # each keeps its name as the lead passes
        seated = seating.in_turn([guest or next(robots) for guest in seating.company])
        names = self.house + [each.name for each in seated]
        seeds = seat_seeds(self.seed, self.deals, len(names))
        by_seat = list(enumerate(seated, start=len(self.house)))
        entries = {seat: each for seat, each in by_seat if not isinstance(each, Guest)}
        guests = {each: seat for seat, each in by_seat if isinstance(each, Guest)}
        purses = None
        if plan.drop_in:
            bank, purse, _ = self.game.chips(plan.rules)
            purses = [self.purses.get(None, bank), *(self.purses.get(g, purse) for g in guests)]
        self.robots.start(entries, plan.rules, seeds)
        self.tell(f"\n{'Round' if plan.drop_in else 'Game'} {self.games + 1}: {', '.join(names)}.")
        referee = Referee(self.game, plan.rules, names, self._pack, purses)
        self.bout = Bout(self, referee, guests, seeds)
        self.bout.begin()

    def _pack(self, _: int) -> Cards:
        if deck := self.plan.deck:
            return deck[(self.deals - 1) % len(deck)]
        return seeded_shuffle(self.game.pack(self.plan.rules), self.seed, "pack", self.deals)

    def finish(self, bout: Bout) -> None:
        self.bout, referee = None, bout.referee
        outcome = referee.outcome(self.games + 1, self.deals)
        if referee.packs:  # else everyone left before a card was shown
            self.games += 1
            self.book.add(referee, self.games, self.deals)
        self.seating.finish()
        self.robots.end(outcome.scores)
        if referee.purses:
            after = [chips + net for chips, net in zip(referee.purses, outcome.scores, strict=True)]
            self._settle_up(after, bout.seats)
        else:
            self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
            totals = ", ".join(f"{name} {total}" for name, total in self.totals.most_common())
            closing = self.game.closing(referee.state, referee.names)
            self.tell(f"\n{closing}\n{outcome.verdict()}\nTotals: {totals}.")
        self._deal()

    def _settle_up(self, chips: list[int], seats: dict[Guest, int]) -> None:
        """S5 and S11, between rounds."""
        *_, least = self.game.chips(self.plan.rules)
        for guest, seat in seats.items():
            self.purses[guest] = chips[seat]
            if chips[seat] < least:
                guest.send("You cannot pay the minimum stake. `sit` gives you a new purse.")
                self.leave(guest, "has no chips left")
                self.seating.watch(guest)
        self.purses[None] = chips[0]
        if chips[0] < least:
            self.tell("The bank is broken. The house opens a new one.")
            del self.purses[None]

    def _abandon(self) -> None:
        if self.bout:
            self.bout.stop_waiting()
        self.bout = None

    def close(self) -> None:
        self._abandon()
        self.seating.playing = []
        self.robots.close()
        self.book.close()
