"""The chat at one table (T6)."""

from cardcli.lobby.connection import RateLimit
from cardcli.lobby.guest import Guest
from cardcli.lobby.seating import Seating
from cardcli.wording import printable


class Chat:
    """Its limits are shared, so that a new connection brings no new allowance."""

    def __init__(self, seating: Seating[Guest]) -> None:
        self.seating = seating
        self.for_players = RateLimit(40, 4.0)
        self.for_others = RateLimit(25, 2.0)

    def say(self, guest: Guest, text: str) -> None:
        limit = self.for_players if guest in self.seating.playing else self.for_others
        if not limit.take():
            return guest.send("That line was ignored, as this table's chat is too busy.")
        for each in self.seating.everyone:
            each.send_unless_behind(f"<{guest.name}> {printable(text)}")  # no other line starts so
