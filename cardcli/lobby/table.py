"""One shared table: people coming and going, and one game following another."""

from collections import Counter
from pathlib import Path

from cardcli.cards import Cards
from cardcli.game import BankingGame
from cardcli.lobby.config import TableConfig
from cardcli.lobby.guest import Guest
from cardcli.lobby.live_game import LiveGame
from cardcli.lobby.robots import Hints, Robots
from cardcli.lobby.seating import Seating
from cardcli.lobby.table_record import TableRecord
from cardcli.referee import Referee
from cardcli.seeds import derive, seat_seeds, seeded_shuffle


class Table:
    """A table in the lobby: who is at it, and the game that they are playing."""

    def __init__(
        self, number: int, config: TableConfig, seed: str, folder: Path | None, hints: Hints
    ):
        self.number, self.config, self.hints = number, config, hints
        self.game = game = config.setup.game
        self.seed = derive(seed, f"table {number}")
        self.house = [game.house] if isinstance(game, BankingGame) else []  # it has seat 0
        self.seating: Seating[Guest] = Seating(
            config.capacity,
            lambda people: game.seats_for(people + len(self.house)) - len(self.house),
            teams=config.setup.teams,
            drop_in=isinstance(game, BankingGame),
        )
        self.robots, self.record = (
            Robots(game, hints.launcher),
            TableRecord(folder, number, config, self.seed),
        )
        self.live: LiveGame | None = None
        self.games = self.deals = 0  # finished, and dealt
        self.totals: Counter[str] = Counter()  # the points of this group
        self.purses: dict[Guest | None, int] = {}  # of those who have staked; None is the bank

    def everyone(self) -> list[Guest]:
        return self.seating.everyone

    def tell(self, text: str) -> None:
        for guest in self.everyone():
            guest.send(text)

    def sit(self, guest: Guest) -> None:
        full = len(self.seating.sitters) >= self.config.capacity
        self.tell(f"{guest.name} {'joins the queue' if full else 'sits down'}.")
        if self.seating.sit(guest):
            if self.live:
                self.tell(f"{guest.name} replaces a robot, so the game restarts.")
            self._deal()
        elif self.live:
            self._tell_place(guest)
            self.live.show(guest)

    def watch(self, guest: Guest) -> None:
        self.tell(f"{guest.name} is watching.")
        self.seating.watch(guest)
        guest.send(f"You are watching table {self.number}. `sit` asks for a seat.")
        if self.live:
            self.live.show(guest)

    def leave(self, guest: Guest, how: str) -> None:
        seating = self.seating
        place = seating.everyone.index(guest)
        moving_up = seating.sitters[max(place + 1, self.config.capacity) :]
        restart = seating.leave(guest)
        self.purses.pop(guest, None)
        so = ", so the game restarts" if restart and seating.sitters else ""
        self.tell(f"{guest.name} {how}{so}.")
        for each in moving_up:
            self._tell_place(each)
        if restart:
            self._deal()
        elif self.live:
            self.live.go_on_without(guest)

    def _tell_place(self, guest: Guest) -> None:
        if guest in (queue := self.seating.queue):
            guest.send(f"The table is full. You are number {queue.index(guest) + 1} in the queue.")
        else:
            guest.send(
                f"You have a seat in the next {'round' if self.seating.drop_in else 'game'}."
            )

    def _deal(self) -> None:
        config, seating = self.config, self.seating
        self._abandon()
        playing = seating.begin()
        if not seating.finished:
            self.totals.clear()
        if not playing:
            self.purses.clear()
            return self.robots.start({}, [])
        self.deals += 1
        robots = iter(config.robots)  # each keeps its name as the lead passes
        seated = seating.in_turn([guest or next(robots) for guest in seating.group])
        names = self.house + [each.name for each in seated]
        seeds = seat_seeds(self.seed, self.deals, len(names))
        by_seat = list(enumerate(seated, start=len(self.house)))
        entries = {seat: each for seat, each in by_seat if not isinstance(each, Guest)}
        guests = {each: seat for seat, each in by_seat if isinstance(each, Guest)}
        game = self.game
        if isinstance(game, BankingGame):
            bank, purse, _ = game.chips()
            purses = [self.purses.get(None, bank), *(self.purses.get(g, purse) for g in guests)]
            game = game.with_purses(purses)
        self.robots.start(entries, seeds)
        self.tell(
            f"\n{'Round' if seating.drop_in else 'Game'} {self.games + 1}: {', '.join(names)}."
        )
        referee = Referee(game, names, self._pack, seeds)
        self.live = LiveGame(self, referee, guests)
        self.live.begin()

    def _pack(self, _: int) -> Cards:
        if deck := self.config.setup.deck:
            return deck[(self.deals - 1) % len(deck)]
        return seeded_shuffle(self.game.pack(), self.seed, "pack", self.deals)

    def finish(self, live: LiveGame) -> None:
        self.live, referee = None, live.referee
        outcome = referee.outcome(self.games + 1, self.deals)
        if referee.packs:  # else everyone left before a card was shown
            self.games += 1
            self.record.add(referee, self.games, self.deals)
        self.seating.finish()
        self.robots.end(outcome.scores)
        if isinstance(game := referee.game, BankingGame) and game.purses:
            after = [chips + net for chips, net in zip(game.purses, outcome.scores, strict=True)]
            self._settle_up(after, live.seats, game.chips().least)
        else:
            self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
            totals = ", ".join(f"{name} {total}" for name, total in self.totals.most_common())
            self.tell(f"\n{referee.display.result()}\n{outcome.verdict()}\nTotals: {totals}.")
        self._deal()

    def _settle_up(self, chips: list[int], seats: dict[Guest, int], least: int) -> None:
        """Between rounds, a purse or a bank below the `least` stake is out (S5, S11)."""
        for guest, seat in seats.items():
            self.purses[guest] = chips[seat]
            if chips[seat] < least:
                guest.send("You cannot pay the minimum stake. `sit` gives you a new purse.")
                self.leave(guest, "has no chips left")
                self.seating.watch(guest)
        self.purses[None] = chips[0]
        if chips[0] < least:
            self.tell("The bank is broken: it cannot cover a stake. It gets new chips.")
            del self.purses[None]

    def _abandon(self) -> None:
        if self.live:
            self.live.stop_waiting()
        self.live = None

    def close(self) -> None:
        self._abandon()
        self.seating.playing = []
        self.robots.close()
        self.record.close()
