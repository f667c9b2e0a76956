"""At a shared table people come and go, and one game follows another.

A table is playing a `live` game, or in the `pause` after one, or waiting for friends, or empty.
Whatever ends a game early calls `_stop_for_a_new_deal`, and `_catch_up` deals when it can.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from cardcli.cards import Cards
from cardcli.engine.game import BankingGame
from cardcli.engine.referee import Outcome, Referee
from cardcli.engine.seeds import derive, seat_seeds, seeded_shuffle
from cardcli.entries.entry import Entry
from cardcli.lobby.adviser import Adviser
from cardcli.lobby.config import TableConfig
from cardcli.lobby.finished_games import FinishedGame, TableRecord
from cardcli.lobby.guest import Guest
from cardcli.lobby.live_game import LiveGame
from cardcli.lobby.messages import TableMessages
from cardcli.lobby.robots import Robots
from cardcli.lobby.seating import Bank, Seating
from cardcli.process.child import Launcher
from cardcli.wording import listed, totals_in_words

PAUSE_SECONDS = 30.0  # or the time for a move, if that is less
_TIMES_FOR_A_REVIEW = 4


class Table:
    """A Table knows who is at it, and the game that they are playing."""

    def __init__(
        self,
        number: int,
        config: TableConfig,
        seed: str,
        folder: Path | None,
        launcher: Launcher,
        hints: Adviser,
    ):
        self.number = number
        self.config = config
        self.hints = hints
        self.game = game = config.setup.game
        self.seed = derive(seed, f"table {number}")
        self.house = [game.house] if game.has_bank else []  # it has seat 0
        self.seating: Seating[Guest] = Seating(
            config.capacity,
            lambda people: game.seats_for(people + len(self.house)) - len(self.house),
            teams=config.setup.teams,
            drop_in=game.has_bank,
        )
        self.robots = Robots(config.setup, launcher)
        self.level = ""  # from the next game; without one, the table's own robots play
        self.robots_playing: tuple[Entry, ...] = config.robots
        self.bank = Bank[Guest](game) if isinstance(game, BankingGame) else None
        self.pause = Pause(config.setup.people_time, self._catch_up)
        self.record = TableRecord(folder, number, config, self.seed)
        self.messages = TableMessages(self.seating, config, self._catch_up)
        self.needs_deal = False
        self.is_waiting = False  # for friends
        self.votes: dict[Guest, str] = {}  # to `wait`, or to `deal` again
        self.live: LiveGame | None = None
        self.games = 0  # that were finished
        self.deals = 0
        self.totals: Counter[str] = Counter()  # the points of this group

    @property
    def holder(self) -> Guest | None:
        """This guest holds the bank from the next round, if any does."""
        return self.bank.holder if self.bank else None

    @property
    def is_full(self) -> bool:
        return len(self.seating.sitters) >= self.config.capacity

    def everyone(self) -> list[Guest]:
        return self.seating.everyone

    def tell(self, text: str) -> None:
        for guest in self.everyone():
            guest.tell(text)

    def show(self, guest: Guest) -> None:
        """Show what is going on to somebody who has just come."""
        if self.live:
            self.live.show(guest)
        elif self.pause.is_on:
            guest.send(self.pause.words_for(guest))
        elif self.is_waiting and guest in self.seating.seated:
            guest.send("This table is waiting for friends. Type `deal` to start now.")
        elif self.is_waiting:
            guest.send("This table is waiting for friends.")

    def has_part(self, guest: Guest) -> bool:
        """Say whether a guest does more than watch."""
        return guest in self.seating.sitters or guest in self.croupiers()

    def croupiers(self) -> list[Guest]:
        """Return the guest who holds the bank in this round, and the one who will in the next."""
        croupiers = []
        if self.bank and self.live:
            croupiers = [guest for guest, seat in self.live.seats.items() if seat == 0]
        if self.holder and self.holder not in croupiers:
            croupiers.append(self.holder)
        return croupiers

    def _announce(self, text: str) -> None:
        """Give a notice that changes the game, which those who are away must get too."""
        for guest in self.everyone():
            guest.remember(text)
        self.messages.notify(text)

    def sit(self, guest: Guest) -> None:
        seating = self.seating
        limit = self.config.setup.people_time
        if limit < math.inf:
            guest.send(f"You have {limit:g} s for each move.")
        else:
            guest.send("There is no time limit.")
        was_full = self.is_full
        notice = f"{guest.name} joins the queue." if was_full else f"{guest.name} sits down."
        must_deal = seating.sit(guest)
        if must_deal:
            if self.live:
                notice += f"\n{guest.name} replaces a robot, so the game restarts."
            if self.is_full:
                self.is_waiting = False
            self._stop_for_a_new_deal()
        else:
            self.messages.tell_place(guest, len(seating.queue))
            if not was_full and not seating.drop_in:
                notice += f" To start again with {guest.name} now, each player can type `deal`."
        self.show(guest)
        self.messages.notify(notice, but=guest)

    def watch(self, guest: Guest) -> None:
        self.seating.watch(guest)
        guest.send(f"You are watching table {self.number}. `sit` asks for a seat.")
        self.show(guest)
        self.messages.notify(f"{guest.name} is watching.", but=guest)

    def leave(self, guest: Guest, how: str) -> None:
        had_part = self.has_part(guest)
        must_deal = self.seating.leave(guest)
        self.messages.forget_place(guest)
        self.votes.pop(guest, None)
        guest.moves.clear()
        self.pause.go_on_without(guest)
        notice = f"{guest.name} {how}"
        if guest in self.croupiers():
            notice += ", so the house takes the bank"
        if self.bank:
            self.bank.forget(guest)
        if not self.seating.sitters:
            self.is_waiting = False
        if must_deal:
            self._stop_for_a_new_deal()
            if self.seating.sitters:
                notice += ", so the game restarts"
        live = self.live  # the notice may cause a new deal
        if had_part:
            self._announce(f"{notice}.")
        else:
            self.messages.notify(f"{notice}.")
        if live:
            live.go_on_without(guest)

    def vote(self, guest: Guest, word: str) -> None:
        """`wait` for friends, or `deal` again with those who have come. All players must agree."""
        if self.seating.drop_in:
            return guest.send("At this table, people join between rounds.")
        if self.is_waiting and word == "deal" and guest in self.seating.seated:
            self.is_waiting = False
            return self._deal()
        voters = self._voters()
        if guest not in voters:
            return guest.send("Only those who are playing can ask for that.")
        if word == "wait" and self.is_full:
            return guest.send("The table is full, so there is nobody to wait for.")
        if word == "deal" and len(voters) == len(self.seating.seated) and not self._has_new_level():
            return guest.send(
                "The game is on, and nobody wants a seat. To stop it for a friend, type `wait`."
            )
        self.votes[guest] = word
        others = [each.name for each in voters if self.votes.get(each) != word]
        if others:
            for each in voters:
                each.send_unless_behind(
                    f"{guest.name} asks to `{word}`. {listed(others)} must type it too."
                )
        else:
            self._act_on_vote(word)

    def _voters(self) -> list[Guest]:
        if self.pause.is_on:
            return self.seating.seated
        return [guest for guest in self.seating.playing if guest]

    def _act_on_vote(self, word: str) -> None:
        self.is_waiting = word == "wait"
        self.pause.stop()
        self._stop_for_a_new_deal()
        if self.is_waiting:
            notice = "The table waits until it is full, or until someone seated types `deal`."
        else:
            notice = "The players agree to deal again."
        self.messages.notify(notice)

    def ready(self, guest: Guest) -> None:
        """Hear, during the pause, that a guest is ready."""
        if guest not in self.pause.unready:
            return self.show(guest)
        self.pause.go_on_without(guest)
        if self.pause.is_on:
            self.tell(f"{guest.name} is ready.")
            self.show(guest)
        self._catch_up()

    def set_level(self, guest: Guest, level: str) -> None:
        self.level = level
        notice = f"{guest.name} sets the robots to {level}, from the next game."
        if self.seating.has_robots:
            notice += " `deal` starts it now."
        self._announce(notice)

    def _next_robots(self) -> tuple[Entry, ...]:
        return self.config.robots_of(self.level, (each.name for each in self.seating.seated))

    def _has_new_level(self) -> bool:
        """Say whether the next game would have other robots than those that are playing."""
        return self.seating.has_robots and self._next_robots() != self.robots_playing

    def pass_bank(self, to: Guest | None) -> None:
        """The bank changes hands at once if nothing is staked, and otherwise after this round."""
        assert self.bank
        before = self.bank.holder
        self.bank.holder = to
        is_staked = bool(self.live and self.live.state.log)
        if not is_staked:
            if self.live:
                self.deals -= 1  # nobody has seen its pack
            self._stop_for_a_new_deal()
        when = "from the next round" if is_staked else "now"
        if to:
            to.send(self.bank.game.how_to_bank() + " `bank` again gives it up.")
            self._announce(f"{to.name} holds the bank {when}.")
        elif before:
            self._announce(f"{before.name} gives the bank up. The house holds it {when}.")

    def _stop_for_a_new_deal(self) -> None:
        """The deal follows the notice, so that a crowd which leaves causes only a few."""
        self._abandon()
        self.seating.playing = []
        self.needs_deal = True

    def _catch_up(self) -> None:
        self.messages.tell_those_who_moved_up()
        if self.needs_deal and not self.is_waiting and not self.pause.is_on:
            self._deal()

    def _deal(self) -> None:
        """Seat the next game and begin it, if anybody is left to play."""
        seating = self.seating
        self._abandon()
        self.needs_deal = False
        self.votes = {}
        holder = self.holder
        if holder in seating.sitters:  # the croupier needs no punter's seat
            seating.leave(holder)
            seating.watch(holder)
            self.messages.forget_place(holder)
            self._catch_up()
        if not seating.begin():
            return self._stand_empty()
        self.deals += 1
        if not seating.finished or self._has_new_level():
            self.totals.clear()
        self.robots_playing = self._next_robots()
        robots = iter(self.robots_playing)  # each keeps its name as the lead passes
        self._begin_game(seating.in_turn([guest or next(robots) for guest in seating.group]))

    def _stand_empty(self) -> None:
        self.level = ""
        if self.holder:
            self.holder.send("The next round starts when a punter sits down.")
        elif self.bank:
            self.bank.refill()
        self.robots.start({}, [])

    def _begin_game(self, players: Sequence[Guest | Entry]) -> None:
        """The `players` are in the order of their seats, which follow the bank's if it has one."""
        guests: dict[Guest, int] = {}
        robots: dict[int, Entry] = {}
        for seat, player in enumerate(players, start=len(self.house)):
            if isinstance(player, Guest):
                guests[player] = seat
            else:
                robots[seat] = player
        game = self.bank.next_round(guests) if self.bank else self.game
        names = self.house + [player.name for player in players]
        if self.holder:
            guests[self.holder] = 0
            names[0] = self.holder.name
        seeds = seat_seeds(self.seed, self.deals, len(names))
        self.robots.start(robots, seeds)
        title = "Round" if self.seating.drop_in else "Game"
        self.tell(f"\n{title} {self.games + 1}: {', '.join(names)}.")
        referee = Referee(game, names, self._pack, seeds, labels=names.copy())
        self.live = LiveGame(self, referee, guests)
        self.live.begin()

    def _pack(self, _: int) -> Cards:
        deck = self.config.setup.deck
        if deck:
            return deck[(self.deals - 1) % len(deck)]
        return seeded_shuffle(self.game.pack(), self.seed, "pack", self.deals)

    def finish(self, live: LiveGame) -> None:
        self.live = None
        referee = live.referee
        outcome = referee.outcome(self.games + 1, self.deals)
        if referee.packs:  # else everyone left before a card was shown
            self.games += 1
            self.record.add(referee, self.games, self.deals)
        self.seating.finish()
        self.robots.end(outcome.scores)
        game = referee.game
        if self.bank and isinstance(game, BankingGame) and game.purses:
            after = [chips + net for chips, net in zip(game.purses, outcome.scores, strict=True)]
            self._settle_up(self.bank, after, live.seats)
            self._deal()
        else:
            self._tell_result(live, outcome)
            self._pass_on_seats(outcome, live.seats)
            self._pause_or_deal()

    def _tell_result(self, live: LiveGame, outcome: Outcome) -> None:
        self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
        sides = dict(zip(outcome.players, outcome.sides, strict=True))
        totals = totals_in_words(self.totals, sides)
        self.tell(f"\n{live.referee.display.result()}\n{outcome.verdict()}\n{totals}")
        if self.game.has_review:
            finished = FinishedGame(live.referee, self.number, self.robots_playing, live.helped)
            for guest in live.seats:
                guest.set_last_game(finished)

    def _pause_or_deal(self) -> None:
        """A guest asks for the pause by having a token."""
        self.pause.begin([guest for guest in self.seating.seated if guest.token])
        if not self.pause.is_on:
            return self._deal()
        self.votes = {}
        self._stop_for_a_new_deal()
        for guest in self.everyone():
            self.show(guest)

    def _pass_on_seats(self, outcome: Outcome, seats: dict[Guest, int]) -> None:
        """Losers give way to the queue, if the table says so. The queue hears why it waits."""
        seating = self.seating
        losers = [guest for guest, seat in seats.items() if outcome.results[seat] == "loss"]
        losers.sort(key=lambda guest: outcome.scores[seats[guest]])
        if self.config.loser_leaves:
            for guest in losers[: len(seating.queue)]:
                self.tell(f"{guest.name} lost, and passes the seat to {seating.queue[0].name}.")
                self.messages.forget_place(seating.queue[0])
                seating.pass_seat(guest)
        for place, guest in enumerate(seating.queue, start=1):
            self.messages.tell_place(guest, place)

    def _settle_up(self, bank: Bank[Guest], chips: list[int], seats: dict[Guest, int]) -> None:
        for guest in bank.settle(chips, seats):
            if guest is bank.holder:
                del bank.purses[guest]
                continue
            guest.send("You cannot pay the minimum stake. `sit` gives you a new purse.")
            self.leave(guest, "has no chips left")
            self.seating.watch(guest)
        if bank.is_broken:
            self.tell("The bank is broken: it cannot cover a stake. It gets new chips.")
            bank.refill()

    def _abandon(self) -> None:
        if self.live:
            self.live.stop_waiting()
            for guest in self.live.seats:
                guest.missed.clear()
        self.live = None

    def close(self) -> None:
        self.messages.close()
        self.pause.stop()
        self._abandon()
        self.seating.playing = []
        self.robots.close()
        self.record.close()


class Pause:
    """The pause after a game lasts until those who asked for one are ready, or its time is up."""

    def __init__(self, move_time: float, then: Callable[[], None]) -> None:
        self.seconds = min(PAUSE_SECONDS, move_time)
        self.then = then
        self.unready: list[Guest] = []
        self.began = 0.0
        self.timer: asyncio.TimerHandle | None = None

    @property
    def is_on(self) -> bool:
        return bool(self.unready)

    def begin(self, guests: Sequence[Guest]) -> None:
        self.unready = list(guests)
        self.began = asyncio.get_running_loop().time()
        if guests:
            self._end_after(self.seconds)

    def lengthen(self, reader: Guest) -> None:
        """Give a guest the time to read a review."""
        if reader in self.unready:
            self._end_after(_TIMES_FOR_A_REVIEW * self.seconds)

    def _end_after(self, seconds: float) -> None:
        def run_out() -> None:
            self.stop()
            self.then()

        if self.timer:
            self.timer.cancel()
        self.timer = asyncio.get_running_loop().call_at(self.began + seconds, run_out)

    def go_on_without(self, guest: Guest) -> None:
        if guest in self.unready:
            self.unready.remove(guest)
        if not self.unready:
            self.stop()

    def stop(self) -> None:
        self.unready = []
        if self.timer:
            self.timer.cancel()

    def words_for(self, guest: Guest) -> str:
        assert self.timer
        left = f"{max(self.timer.when() - asyncio.get_running_loop().time(), 1):.0f} s"
        if guest in self.unready:
            words = f"Press Enter when you are ready. The next game starts in {left} at the latest."
            if guest.review is None:
                words += "\n`review` shows your costliest moves."
            return words
        names = listed([each.name for each in self.unready])
        return f"Waiting for {names} to be ready, for {left} at most."
