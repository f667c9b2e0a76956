"""These commands are what a guest can type once they are in: listing, joining, chat and more."""

import asyncio
import secrets
from collections.abc import Collection, Sequence

from cardcli.coach.text import NO_MORE, review_parts
from cardcli.engine.game import Display
from cardcli.engine.prompt import QUIT
from cardcli.errors import Quit
from cardcli.lobby.adviser import Adviser
from cardcli.lobby.guest import Guest
from cardcli.lobby.listings import describe, help_for, list_tables
from cardcli.lobby.live_game import HOW_TO_TALK
from cardcli.lobby.messages import Messages
from cardcli.lobby.protocol import PONG, YOUR_TOKEN
from cardcli.lobby.table import Table
from cardcli.wording import listed, wrapped

_MOST_SILENCE = 30.0  # seconds, after a `ping`
_READY = ("", "deal", "ready", "y", "yes")
_TO_SIT = ("yes", "y", "sit")
_TO_WATCH = ("no", "n", "watch")


class Commands:
    """Commands answers the lines that one guest types."""

    def __init__(
        self,
        guest: Guest,
        tables: Sequence[Table],
        guests: Collection[Guest],
        entrance: Messages,
        reviews: Adviser,
    ) -> None:
        self.guest = guest
        self.tables = tables
        self.guests = guests
        self.entrance = entrance
        self.reviews = reviews
        self.explained: set[str] = set()  # the games whose rules the guest has been told
        self._table: Table | None = None
        self.asked: Table | None = None  # whether to sit there (T2)
        self.part = 0  # of the review, that they asked for last
        self.is_reading = False  # their last line asked for a part of the review

    @property
    def table(self) -> Table | None:
        """The guest is at this table, unless it has sent them away because time ran out."""
        if self._table and self.guest in self._table.everyone():
            return self._table
        return None

    def hear(self, line: str) -> None:
        guest = self.guest
        table = self.table
        word, _, rest = " ".join(line.split()).partition(" ")
        word = word.lower()
        if word in QUIT:
            raise Quit
        if word != "ping":
            self.is_reading = not rest and self._asks_for_review(word)
        if word == "tables":
            guest.send(list_tables(self.tables))
        elif word == "width" and rest.isdecimal():
            guest.width = max(min(int(rest) - 2, Display.width), 30)
        elif word == "who" and table:
            guest.send(describe(table))
        elif word == "who":
            guest.send(f"On this server: {', '.join(each.name for each in self.guests)}.")
        elif word == "join":
            self._join(rest)
        elif word in ("help", "?"):
            guest.send(wrapped(help_for(guest, table), guest.width))
        elif word in ("token", "ping", "terminal") and not rest:
            self._set_up(word)
        elif self.is_reading:
            self._review(self.part + 1 if word == "more" else 0)
        elif word == "say":
            self._say(table, rest)
        elif self.asked:
            self._answer(self.asked, word)
        elif table is None:
            guest.send("You are at no table. Type `join N`, `say TEXT` or `help`.")
        else:
            self._hear_at(table, word, rest, line)

    def _hear_at(self, table: Table, word: str, rest: str, line: str) -> None:
        guest = self.guest
        if word == "leave":
            self.leave()
            guest.send(f"You left table {table.number}.\n{list_tables(self.tables)}")
        elif word in ("sit", "watch"):
            self._change_mind(table, word == "sit")
        elif word == "level":
            self._level(table, rest.lower())
        elif word == "bank" and not rest:
            self._bank(table)
        elif table.pause.is_on and word in _READY and not rest:
            table.ready(guest)
        elif word in ("wait", "deal"):
            if guest.within_chat_limit():
                table.vote(guest, word)
        elif table.live:
            table.live.hear(guest, line)
        elif word == "history" and guest.last_game:
            guest.send(wrapped(guest.last_game.story, guest.width))
        elif word == "rules":
            guest.send(wrapped(table.game.how_to_play(), guest.width))
        else:
            self._say_why_no_game(table)
            if rest:
                guest.send(HOW_TO_TALK)

    def _say_why_no_game(self, table: Table) -> None:
        if table.pause.is_on:
            table.show(self.guest)
        elif table.is_waiting:
            self.guest.send("This table is waiting for friends. `deal` starts the game.")
        else:
            self.guest.send("No game is being played here. `sit` starts one.")

    def _set_up(self, word: str) -> None:
        """Answer a word that a client sends for itself."""
        guest = self.guest
        assert guest.connection
        if word == "token":
            guest.token = guest.token or secrets.token_hex(16)
            guest.connection.whole_lines = True
            guest.send(YOUR_TOKEN + guest.token)
        elif word == "ping":
            guest.connection.most_silence = _MOST_SILENCE if guest.token else None
            guest.send(PONG)
        else:
            guest.at_terminal = True
            guest.send_last_game()  # it may have been lost with a connection

    def _asks_for_review(self, word: str) -> bool:
        """`more` goes on with the review, unless a list of moves has come in between."""
        if word != "more" or self.guest.review is None:
            return word == "review"
        live = self.table.live if self.table else None
        return self.is_reading or not (live and live.has_more_moves(self.guest))

    def _review(self, part: int) -> None:
        def pass_on(review: "asyncio.Future[list[str] | str]") -> None:
            if review.cancelled():
                return
            parts = review.result()
            if isinstance(parts, str):  # it says why there is no review
                return guest.send(parts)
            guest.send(wrapped(parts[part] if part < len(parts) else NO_MORE, guest.width))
            if self.table and self.table.pause.is_on:
                self.table.show(guest)

        guest = self.guest
        last = guest.last_game
        if last is None:
            return guest.send("`review` is for a game of Koltsina that you have finished here.")
        self.part = part
        if self.table:
            self.table.pause.lengthen(guest)
        if guest.review and guest.review.done():
            return pass_on(guest.review)
        if not part:
            guest.send("Reviewing your last game...")
        if guest.review is None:
            guest.review = self.reviews.ask(review_parts, last.game, last.recorded(), [guest.name])
            guest.review.add_done_callback(pass_on)
        elif part:
            guest.review.add_done_callback(pass_on)

    def _level(self, table: Table, level: str) -> None:
        guest = self.guest
        levels = table.game.levels
        level = table.game.level_named(level) or level
        if not levels:
            guest.send("This table's game has no levels.")
        elif guest not in table.seating.seated:
            guest.send("Only those who have a seat can set the level.")
        elif level not in levels:
            guest.send(f"Type `level` and one of {listed(list(levels))}.")
        elif guest.within_chat_limit():
            table.set_level(guest, level)

    def _bank(self, table: Table) -> None:
        guest = self.guest
        holder = table.holder
        if table.bank is None:
            guest.send("This table's game has no bank.")
        elif holder and holder is not guest:
            guest.send(f"{holder.name} holds the bank, until they type `bank` again or leave.")
        elif guest.within_chat_limit():
            table.pass_bank(None if holder else guest)
            if holder and guest in table.croupiers():
                guest.send("You hold it until this round ends.")
            elif holder and guest not in table.seating.sitters:
                guest.send("You are watching. `sit` asks for a seat.")

    def _join(self, number: str) -> None:
        known = number.isdecimal() and 1 <= int(number) <= len(self.tables)
        if not known:
            self.guest.send(f"Type `join` and a table's number, from 1 to {len(self.tables)}.")
        elif self.table:
            self.guest.send(f"You are at table {self.table.number}; `leave` it first.")
        else:
            self.asked = self.tables[int(number) - 1]
            self.guest.send(f"{describe(self.asked)}\nDo you want to sit and play? (yes or no)")

    def _answer(self, table: Table, word: str) -> None:
        if word == "leave":
            self.asked = None
            self.guest.send(list_tables(self.tables))
        elif word not in _TO_SIT + _TO_WATCH:
            self.guest.send("Answer `yes` to sit and play, or `no` to watch.")
        elif self.guest.within_chat_limit():
            self.go_to(table, word in _TO_SIT)

    def go_to(self, table: Table, to_sit: bool) -> None:
        self._table = table
        self.guest.missed.clear()
        self.asked = None
        if table.game.name not in self.explained:
            self.explained.add(table.game.name)
            self.guest.send(f"{table.game.how_to_play(short=True)}\n`rules` tells more.")
        if to_sit:
            table.sit(self.guest)
        else:
            table.watch(self.guest)

    def _change_mind(self, table: Table, to_sit: bool) -> None:
        """Answer `sit` or `watch`. Either word also gives the bank up."""
        guest = self.guest
        held_bank = table.holder is guest
        if held_bank:
            if not guest.within_chat_limit():
                return
            table.pass_bank(None)
        sits = guest in table.seating.sitters
        if to_sit == sits:
            if not held_bank:
                done = "asked for a seat" if sits else "chosen to watch"
                guest.send(f"You have already {done}.")
        elif guest.within_chat_limit():
            if to_sit:
                table.sit(guest)
            else:
                table.leave(guest, "stood up")
                table.watch(guest)

    def _say(self, table: Table | None, text: str) -> None:
        guest = self.guest
        if not text:
            return guest.send("Type `say` and then your words.")
        if not guest.within_chat_limit():
            return
        if table and not table.is_waiting:
            table.messages.chat(guest, text, is_playing=guest in table.seating.playing)
        else:
            self.entrance.chat(guest, text)

    def leave(self, how: str = "left") -> None:
        if self.table:
            self.table.leave(self.guest, how)
            self.guest.missed.clear()

    def show_again(self) -> None:
        """Show a guest who has rejoined what they missed, and where they are."""
        guest = self.guest
        if guest.missed:
            guest.send("\n".join(["Since your last move:", *guest.missed]))
        if self.table:
            guest.send(describe(self.table))
            self.table.show(guest)
        else:
            self.asked = None
            guest.send(list_tables(self.tables))
