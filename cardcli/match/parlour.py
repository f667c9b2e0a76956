"""Games played in this process: with people, for someone to watch, or to debug a bot."""

from collections.abc import Callable, Iterator

from cardcli import terminal
from cardcli.engine import Player
from cardcli.errors import Fault
from cardcli.match.batch import Batch, Note, Venue
from cardcli.match.schedule import Match, Table
from cardcli.players.bot_cache import BotCache
from cardcli.players.entry import HUMAN, Entry
from cardcli.players.keyboard import Keyboard
from cardcli.process.launcher import Launcher


class Parlour(Venue):
    def __init__(self, match: Match, debug: bool = False, watched: bool = False) -> None:
        """Games with a person are told as they go; if `watched`, so are the others."""
        self.debug, self.watched = debug, watched
        self.launcher = Launcher()
        move_time = None if debug else match.bot_time
        self.bots = BotCache(match.game, move_time, terminal.quote, self.launcher, debug=debug)
        self.keyboard = Keyboard(None if debug else match.people_time, match.people)

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        return self.bots.admit(entry), []

    def play(self, match: Match, numbers: range, recorded: bool) -> Iterator[Batch]:
        for number in numbers:
            yield self.play_one(match, number, *match.seating(number), recorded)

    def play_one(
        self,
        match: Match,
        number: int,
        deal: int,
        seated: Table,
        recorded: bool,
        on_timeout: Callable[[Entry], None] | None = None,
    ) -> Batch:
        """`on_timeout` hears of a person who ran out of time, and may raise to end the game."""
        referee, game, keyboard = match.referee(deal, seated), match.game, self.keyboard
        state, names = referee.state, referee.names
        bots = iter(self.bots.seat([entry for entry in seated if entry.kind != HUMAN]))
        players: list[Player] = [keyboard if each.kind == HUMAN else next(bots) for each in seated]
        present = keyboard in players
        told = present or self.watched

        def on_move() -> None:
            keyboard.tell(game.narrate(state, names))
            if not present and state.turn is not None and game.is_new_round(state):
                terminal.show(f"\n{game.picture(state, None, names)}\n")

        def on_fault(seat: int, fault: Fault) -> None:
            if on_timeout and players[seat] is keyboard:
                on_timeout(seated[seat])
            if told:
                keyboard.tell(
                    f"{names[seat]} forfeited ({fault.kind})."
                )  # the cause may name its cards

        keyboard.sit(referee)
        if told:
            terminal.say(f"\nGame {number}: {', '.join(names)}.")
        if told and not present:
            terminal.show(f"{game.picture(state, None, names)}\n")
        batch, seeds = Batch(), match.seeds(number)
        batch.play(
            referee, players, seeds, (number, deal), recorded, on_move if told else None, on_fault
        )
        if told:
            terminal.show(f"\n{game.closing(state, names)}\n{batch.outcomes[0].verdict()}\n")
        return batch

    def close(self) -> list[Note]:
        self.bots.close()
        self.launcher.close()
        return []
