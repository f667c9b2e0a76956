"""One shared table: people coming and going, and one game following another."""

import math
from collections import Counter
from pathlib import Path

from cardcli.cards import Cards
from cardcli.engine.game import BankingGame
from cardcli.engine.referee import Outcome, Referee
from cardcli.engine.seeds import derive, seat_seeds, seeded_shuffle
from cardcli.entries.entry import Entry
from cardcli.lobby.bank import Bank
from cardcli.lobby.chat import Chat
from cardcli.lobby.coach import Coach
from cardcli.lobby.config import TableConfig
from cardcli.lobby.finished_game import FinishedGame
from cardcli.lobby.guest import Guest
from cardcli.lobby.live_game import LiveGame
from cardcli.lobby.notices import Notices
from cardcli.lobby.pause import Pause
from cardcli.lobby.places import Places
from cardcli.lobby.robots import Robots
from cardcli.lobby.seating import Seating
from cardcli.lobby.table_record import TableRecord
from cardcli.process.child import Launcher
from cardcli.wording import listed


class Table:
    """A table in the lobby: who is at it, and the game that they are playing."""

    def __init__(
        self,
        number: int,
        config: TableConfig,
        seed: str,
        folder: Path | None,
        launcher: Launcher,
        hints: Coach,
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
        self.bank = Bank(game) if isinstance(game, BankingGame) else None
        self.pause = Pause(config.setup.people_time, self._catch_up)
        self.record = TableRecord(folder, number, config, self.seed)
        self.notices = Notices(self.everyone, self._catch_up)
        self.chat = Chat(self.seating)
        self.places = Places(self.seating, config)
        self.needs_deal = self.is_waiting = False  # for friends
        self.votes: dict[Guest, str] = {}  # to `wait`, or to `deal` again
        self.live: LiveGame | None = None
        self.games = self.deals = 0  # finished, and dealt
        self.totals: Counter[str] = Counter()  # the points of this group

    def everyone(self) -> list[Guest]:
        return self.seating.everyone

    def tell(self, text: str) -> None:
        for guest in self.everyone():
            guest.tell(text)

    def show(self, guest: Guest) -> None:
        """What is going on, for somebody who has just come."""
        if self.live:
            self.live.show(guest)
        elif self.pause:
            guest.send(self.pause.words_for(guest))
        elif self.is_waiting:
            guest.send("This table is waiting for friends. Type `deal` to start now.")

    def has_part(self, guest: Guest) -> bool:
        """Whether they do more than watch."""
        return guest in self.seating.sitters or guest in self.croupiers()

    def croupiers(self) -> list[Guest]:
        """The person who holds the bank in this round, and the one who will in the next."""
        if not self.bank:
            return []
        now = [guest for guest, seat in self.live.seats.items() if seat == 0] if self.live else []
        return list(dict.fromkeys(filter(None, [*now, self.bank.holder])))

    def _announce(self, text: str) -> None:
        """A notice that changes the game, so those who are away must get it too."""
        for guest in self.everyone():
            guest.remember(text)
        self.notices.tell(text)

    def sit(self, guest: Guest) -> None:
        seating = self.seating
        limit = self.config.setup.people_time
        full = len(seating.sitters) >= self.config.capacity
        guest.send(
            f"You have {limit:g} s for each move."
            if limit < math.inf
            else "There is no time limit."
        )
        notice = f"{guest.name} {'joins the queue' if full else 'sits down'}."
        if seating.sit(guest):
            notice += f"\n{guest.name} replaces a robot, so the game restarts." if self.live else ""
            self.is_waiting &= len(seating.sitters) < self.config.capacity
            self._stop_for_a_new_deal()
        else:
            self.places.tell(guest, len(seating.queue))
            if not full and not seating.drop_in:
                notice += f" To start again with {guest.name} now, each player can type `deal`."
        self.show(guest)
        self.notices.tell(notice, but=guest)

    def watch(self, guest: Guest) -> None:
        self.seating.watch(guest)
        guest.send(f"You are watching table {self.number}. `sit` asks for a seat.")
        self.show(guest)
        self.notices.tell(f"{guest.name} is watching.", but=guest)

    def leave(self, guest: Guest, how: str) -> None:
        had_part = self.has_part(guest)
        restart = self.seating.leave(guest)
        self.places.forget(guest)
        self.votes.pop(guest, None)
        self.pause.go_on_without(guest)
        if self.bank:
            how += ", so the house takes the bank" if guest in self.croupiers() else ""
            self.bank.forget(guest)
        self.is_waiting &= bool(self.seating.sitters)
        if restart:
            self._stop_for_a_new_deal()
        so = ", so the game restarts" if restart and self.seating.sitters else ""
        live = self.live
        (self._announce if had_part else self.notices.tell)(f"{guest.name} {how}{so}.")
        if live:
            live.go_on_without(guest)

    def vote(self, guest: Guest, word: str) -> None:
        """`wait` for friends, or `deal` again with those who have come. All players must agree."""
        seating = self.seating
        players = seating.seated if self.pause else [each for each in seating.playing if each]
        if seating.drop_in:
            return guest.send("At this table, people join between rounds.")
        if self.is_waiting and word == "deal" and guest in seating.seated:
            self.is_waiting = False
            return self._deal()
        if guest not in players:
            return guest.send("Only those who are playing can ask for that.")
        if word == "wait" and len(seating.sitters) >= self.config.capacity:
            return guest.send("The table is full, so there is nobody to wait for.")
        new_level = None in seating.playing and self._robots() != self.robots_playing
        if word == "deal" and len(players) == len(seating.seated) and not new_level:
            return guest.send(
                "Nobody is waiting for a seat. `wait` stops the game until they come."
            )
        self.votes[guest] = word
        if others := [each.name for each in players if self.votes.get(each) != word]:
            for each in players:
                each.send_unless_behind(
                    f"{guest.name} asks to `{word}`. {listed(others)} must type it too."
                )
            return None
        self.is_waiting = word == "wait"
        self.pause.stop()
        self._stop_for_a_new_deal()
        waiting = "The table waits until it is full, or until someone seated types `deal`."
        self.notices.tell(waiting if self.is_waiting else "The players agree to deal again.")

    def ready(self, guest: Guest) -> None:
        """During the pause."""
        if guest not in self.pause.unready:
            return self.show(guest)
        self.pause.go_on_without(guest)
        if self.pause:
            self.tell(f"{guest.name} is ready.")
            self.show(guest)
        self._catch_up()

    def set_level(self, guest: Guest, level: str) -> None:
        self.level = level
        now = " `deal` starts it now." if None in self.seating.playing else ""
        self._announce(f"{guest.name} sets the robots to {level}, from the next game.{now}")

    def _robots(self) -> tuple[Entry, ...]:
        return self.config.robots_of(self.level, (each.name for each in self.seating.seated))

    def pass_bank(self, to: Guest | None) -> None:
        """It changes hands at once if nothing is staked, and otherwise after this round."""
        assert self.bank
        before, self.bank.holder = self.bank.holder, to
        is_staked = bool(self.live and self.live.state.log)
        if self.live and not is_staked:
            self.deals -= 1  # nobody has seen its pack
        if not is_staked:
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
        self.places.tell_those_who_moved_up()
        if self.needs_deal and not self.is_waiting and not self.pause:
            self._deal()

    def _deal(self) -> None:
        seating = self.seating
        self._abandon()
        self.needs_deal = False
        self.votes = {}
        bank = self.bank
        holder = bank.holder if bank else None
        if holder in seating.sitters:
            seating.leave(holder)
            seating.watch(holder)
            self.places.forget(holder)
            self._catch_up()
        playing = seating.begin()
        if not playing:
            self.level = ""
            if holder:
                holder.send("The next round starts when a punter sits down.")
            elif bank:
                bank.refill()
            return self.robots.start({}, [])
        self.deals += 1
        before, self.robots_playing = self.robots_playing, self._robots()
        if not seating.finished or (None in playing and self.robots_playing != before):
            self.totals.clear()
        robots = iter(self.robots_playing)  # each keeps its name as the lead passes
        seated = seating.in_turn([guest or next(robots) for guest in seating.group])
        names = ([holder.name] if holder else self.house) + [each.name for each in seated]
        seeds = seat_seeds(self.seed, self.deals, len(names))
        by_seat = list(enumerate(seated, start=len(self.house)))
        entries = {seat: each for seat, each in by_seat if not isinstance(each, Guest)}
        guests = {each: seat for seat, each in by_seat if isinstance(each, Guest)}
        game = bank.next_round(guests) if bank else self.game
        guests |= {holder: 0} if holder else {}
        self.robots.start(entries, seeds)
        self.tell(
            f"\n{'Round' if seating.drop_in else 'Game'} {self.games + 1}: {', '.join(names)}."
        )
        referee = Referee(game, names, self._pack, seeds, labels=names.copy())
        self.live = LiveGame(self, referee, guests)
        self.live.begin()

    def _pack(self, _: int) -> Cards:
        if deck := self.config.setup.deck:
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
        if self.bank and isinstance(game := referee.game, BankingGame) and game.purses:
            after = [chips + net for chips, net in zip(game.purses, outcome.scores, strict=True)]
            self._settle_up(self.bank, after, live.seats)
            return self._deal()
        self.totals.update(dict(zip(outcome.players, outcome.scores, strict=True)))
        totals = ", ".join(f"{name} {total}" for name, total in self.totals.most_common())
        self.tell(f"\n{referee.display.result()}\n{outcome.verdict()}\nTotals: {totals}.")
        if self.game.has_review:
            finished = FinishedGame(referee, self.number, self.robots_playing, live.helped)
            for guest in live.seats:
                guest.finish(finished)
        self._pass_on_seats(outcome, live.seats)
        self.pause.begin([each for each in self.seating.seated if each.token])
        if not self.pause:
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
        leaving = len(seating.queue) if self.config.loser_leaves else 0
        for guest in losers[:leaving]:
            self.tell(f"{guest.name} lost, and passes the seat to {seating.queue[0].name}.")
            self.places.forget(seating.queue[0])
            seating.pass_seat(guest)
        for place, guest in enumerate(seating.queue, start=1):
            self.places.tell(guest, place)

    def _settle_up(self, bank: Bank, chips: list[int], seats: dict[Guest, int]) -> None:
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
        self.notices.close()
        self.pause.stop()
        self._abandon()
        self.seating.playing = []
        self.robots.close()
        self.record.close()
