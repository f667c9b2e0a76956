"""A game in progress (S3 to S11). Seat 0 is the croupier, and its purse is the bank."""

import math
from collections import deque
from collections.abc import Sequence

from cardcli.cards import Card, Cards
from cardcli.engine.game import Packs
from cardcli.errors import IllegalMove
from cardcli.games.schtoss.moves import Move, listed_moves
from cardcli.games.schtoss.rules import Rules, net_chips, settlement
from cardcli.games.schtoss.view import Bet, View, legal

REMEMBERED_ROUNDS = 100


class State:
    """One game of Schtoss, with nothing hidden."""

    def __init__(self, rules: Rules, purses: Sequence[int], packs: Packs) -> None:
        self.rules = rules
        self.packs = packs
        self.opening_purses = tuple(purses)
        self.purses = list(purses)
        self.gone: set[int] = set()
        self.log: list[tuple[int, Move]] = []
        self.bets: deque[Bet] = deque()
        self.shown: Cards = ()  # the last pack, as it lay after the cut
        self.stakes_settled: list[list[int]] = [[] for _ in purses]
        self.forfeited = [0] * len(purses)  # chips
        self.round = 0
        self.turn: int | None = None
        self.phase = "stake"
        self.asking: int | None = None
        self.refused = self.bank_was_short = False
        self.stakes = [0] * len(purses)
        self.cards: dict[int, Card] = {}
        self._next_round()

    def view(self, seat: int) -> View:
        rules = self.rules
        moving = seat == self.turn
        most = min(self.purses[seat], self.purses[0] - sum(self.stakes[:seat]))
        refused = self.refused and moving
        return View(
            seat,
            self.phase,
            self.round,
            self.purses[seat],
            self.purses[0],
            rules.min_stake,
            min(most, rules.limit) if refused else most,
            tuple(self.stakes),
            self.asking,
            refused,
            tuple(self.bets),
            listed_moves(self.phase, rules.pack, rules.min_stake) if moving else (),
            rules,
        )

    def apply(self, move: Move | str) -> None:
        seat = self.turn
        if seat is None:
            raise IllegalMove("the game is over")
        move = legal(self.view(seat), move)
        self.log.append((seat, move))
        amount = move.amount or 0
        if move.card:
            self.cards[seat] = move.card
            self.stakes[seat] = amount
            if amount > self.rules.limit:
                self.phase = "accept"
                self.turn = 0
                self.asking = seat
                self.refused = False
            else:
                self._next_punter(seat)
        elif move.action == "leave":
            self.gone.add(seat)
            self._next_punter(seat)
        elif self.asking is None:
            self._show(amount)
        elif move.action == "accept":
            self._next_punter(self.asking)
        else:
            self._withdraw(self.asking)
            self.phase = "stake"
            self.turn = self.asking
            self.asking = None
            self.refused = True

    def forfeit(self, seat: int) -> None:
        """A punter's purse goes to the bank. A croupier is merely replaced."""
        if seat:
            self.forfeited[seat] = self.purses[seat]
            self.purses[0] += self.purses[seat]
            self.purses[seat] = 0
            self.gone.add(seat)
            self._withdraw(seat)
            self._next_punter(len(self.purses) if self.phase == "cut" else seat)

    def scores(self) -> list[int]:
        return [now - then for now, then in zip(self.purses, self.opening_purses, strict=True)]

    def details(self) -> list[tuple[str, int, int, int]]:
        """The croupier's `bets` and `staked` are those that the bank covered."""
        return [
            ("punter" if seat else "croupier", len(stakes), sum(stakes), self.purses[seat])
            for seat, stakes in enumerate(self.stakes_settled)
        ]

    def risks(self) -> tuple[float, ...]:
        punters = [
            math.hypot(*stakes, lost)
            for stakes, lost in zip(self.stakes_settled[1:], self.forfeited[1:], strict=True)
        ]
        # Punters who pick one rank win and lose together, so the bank's risk is the plain sum.
        return sum(punters), *punters

    def absent_move(self) -> str:
        return "leave" if self.phase == "stake" else f"cut {self.rules.pack // 2}"

    def _withdraw(self, seat: int) -> None:
        self.stakes[seat] = 0
        self.cards.pop(seat, None)

    def _next_punter(self, after: int) -> None:
        self.asking = None
        self.refused = False
        waiting = [seat for seat in range(after + 1, len(self.purses)) if seat not in self.gone]
        if waiting:
            if self.purses[0] - sum(self.stakes) >= self.rules.min_stake:
                self.phase = "stake"
                self.turn = waiting[0]
                return
            self.bank_was_short = True
        if self.cards:
            self.phase = "cut"
            self.turn = min(self.cards)
        else:
            self._next_round()

    def _show(self, depth: int) -> None:
        pack = self.packs(self.round - 1)
        self.shown = pack[depth:] + pack[:depth]
        for seat, card in self.cards.items():
            stake = self.stakes[seat]
            net = net_chips(stake, settlement(self.shown, card.rank, self.rules).how, self.rules)
            self.purses[seat] += net
            self.purses[0] -= net
            self.bets.append(Bet(self.round, seat, card, stake, net))
            self.stakes_settled[seat].append(stake)
            self.stakes_settled[0].append(stake)
        self._next_round()

    def _next_round(self) -> None:
        seats = len(self.purses)
        least = self.rules.min_stake
        self.stakes = [0] * seats
        self.cards = {}
        self.gone.update(seat for seat in range(1, seats) if self.purses[seat] < least)
        if self.round == self.rules.rounds or len(self.gone) == seats - 1 or self.purses[0] < least:
            self.turn = None
            return
        self.round += 1
        while self.bets and self.bets[0].round < self.round - REMEMBERED_ROUNDS:
            self.bets.popleft()
        self._next_punter(0)
