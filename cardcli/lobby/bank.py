"""The chips at a table with a bank, which carry on from round to round (T10)."""

from collections.abc import Iterable, Mapping, Sequence

from cardcli.engine.game import BankingGame
from cardcli.lobby.guest import Guest


class Bank:
    """The bank belongs to the table. A person who holds it keeps their own purse apart."""

    def __init__(self, game: BankingGame) -> None:
        self.game = game
        self.holder: Guest | None = None  # from the next round; None is the house
        self.chips = game.chips().bank
        self.purses: dict[Guest, int] = {}  # of those who have played a round

    def next_round(self, punters: Iterable[Guest]) -> BankingGame:
        new = self.game.chips().purse
        return self.game.with_purses([self.chips, *(self.purses.get(g, new) for g in punters)])

    def settle(self, chips: Sequence[int], seats: Mapping[Guest, int]) -> list[Guest]:
        """`chips` are by seat. Returns the punters who cannot pay the least stake (S5)."""
        self.chips = chips[0]
        punters = {guest: chips[seat] for guest, seat in seats.items() if seat}
        self.purses |= punters
        return [guest for guest, purse in punters.items() if purse < self.game.chips().least]

    @property
    def is_broken(self) -> bool:
        return self.chips < self.game.chips().least  # S11

    def refill(self) -> None:
        self.chips = self.game.chips().bank

    def forget(self, guest: Guest) -> None:
        self.purses.pop(guest, None)
        if self.holder is guest:
            self.holder = None
