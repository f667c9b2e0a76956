"""`expert`'s search: each move is played out to the round's end, against guessed hands."""

from collections.abc import Sequence
from random import Random

from cardcli.games.koltsina.core import card_sets as sets
from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.core.greedy import GREEDY, Greedy
from cardcli.games.koltsina.expert.evaluation import Evaluation
from cardcli.games.koltsina.expert.inference import Guesser
from cardcli.games.koltsina.moves import Move, shortlist
from cardcli.games.koltsina.rules import HAND
from cardcli.games.koltsina.state import View
from cardcli.system.signals import let_others_in

FOLLOW_UPS = 6  # the most moves that are tried at the next turn
# Work is counted in moves listed, so that crowded tables are cut short without a clock.
STEP = 10  # what a position costs besides its moves
WORK = 8_000  # for each unit of effort


class Candidate:
    """A move, and how each follow-up to it has fared.

    Guesses that leave the same options must share a follow-up, or the search would be choosing it
    with a peek at the hidden hands.
    """

    def __init__(self, move: Move) -> None:
        self.move = move
        self.cards = move._cards
        self.tests = 0
        self.totals: dict[tuple[int, ...], list[float]] = {}  # by the cards that the options play

    def add(self, played: tuple[int, ...], values: list[float]) -> None:
        self.tests += 1
        totals = self.totals.get(played)
        if totals is None:
            self.totals[played] = values
            return
        for place in range(len(values)):
            totals[place] += values[place]

    def value(self) -> float:
        total = 0.0
        for totals in self.totals.values():
            total += max(totals)
        return total / self.tests


class Search:
    """Tries moves against the same guesses. The other seats reply greedily."""

    def __init__(self, view: View, rng: Random, effort: int, win: int, foresight: bool) -> None:
        """`win` is what a win is worth in points. With `foresight`, no card is hidden."""
        self.view = view
        self.seat = view.seat
        self.win = win
        self.foresight = foresight
        self.is_last_round = view.stock < HAND * len(view.piles)
        self.draw = rng.random
        self.greedy = GREEDY[view.rules.scoring_suit]
        self.guesser = Guesser(view, rng)
        self.evaluation = Evaluation(view)
        self.work = effort * WORK
        self.guesses = 0
        if not foresight:
            hidden = min(sum(view.hand_sizes) - len(view.hand), HAND)
            self.guesses = effort * hidden // (len(view.piles) - 1)

    def best_of(self, moves: Sequence[Move]) -> Move:
        """Test the moves in stages, and drop the worse half after each."""
        candidates = [Candidate(move) for move in shortlist(moves, self.view)]
        stages = (len(candidates) - 1).bit_length()
        for _ in range(stages):
            self._test(candidates, self.guesses // stages)
            candidates.sort(key=Candidate.value, reverse=True)
            del candidates[(len(candidates) + 1) // 2 :]
        return candidates[0].move

    def values_of(self, moves: Sequence[Move]) -> dict[Move, float]:
        candidates = [Candidate(move) for move in shortlist(moves, self.view)]
        self._test(candidates, self.guesses)
        return {candidate.move: candidate.value() for candidate in candidates}

    def _test(self, candidates: list[Candidate], guesses: int) -> None:
        """Try every candidate against the same guesses: one at least, more while the work lasts."""
        for _ in range(max(guesses, 1)):
            let_others_in()
            guess = self.guesser.guess()
            # A little noise breaks greedy's ties, and breaks them alike for every candidate.
            replies = self.greedy.with_noise(self.draw)
            for candidate in candidates:
                self._try(candidate, guess.after(candidate.cards), replies)
            if self.work < 0:
                break

    def _try(self, candidate: Candidate, board: Board, replies: Greedy) -> None:
        if not board.hands[self.seat]:
            candidate.add((), [self._play_out(board, replies)])
            return
        while board.turn != self.seat:
            self._play_greedily(board, replies)
        played = []
        values = []
        for move in self._options(board):
            played.append(sets.number(move & board.hand()))
            values.append(self._play_out(board.after(move), replies))
        candidate.add(tuple(played), values)

    def _options(self, board: Board) -> list[int]:
        moves = board.moves()
        self.work -= STEP + len(moves)
        if len(moves) > FOLLOW_UPS:
            return self.greedy.shortlist(moves, board.hand(), FOLLOW_UPS)
        return moves

    def _play_greedily(self, board: Board, replies: Greedy) -> None:
        board.play(replies.choose(board, 0))
        self.work -= STEP + replies.choices

    def _play_out(self, board: Board, replies: Greedy) -> float:
        """Play to the round's end, and return the value of that."""
        while board.hand():
            if self.foresight and board.turn == self.seat:
                best = 0.0
                for move in self._options(board):
                    best = max(best, self._play_out(board.after(move), replies))
                return best
            self._play_greedily(board, replies)
        return self._value(board)

    def _value(self, board: Board) -> float:
        """Return the points that this side can expect, and `win` for its chance to win."""
        side = self.seat % board.sides
        if self.is_last_round:
            board.finish()
            is_ahead = board.share_of_the_win(side) == 1
            return board.scores[side] + self.win * is_ahead
        cards = self.evaluation.cards.chance_on(board, side)
        suit = self.evaluation.suit.chance_on(board, side)
        two = self.evaluation.two.chance_on(board, side)
        ten = self.evaluation.ten.chance_on(board, side)
        # Of two sides, one wins with most cards and any other prize, or with the other three.
        wins = cards * (1 - (1 - suit) * (1 - two) * (1 - ten)) + (1 - cards) * suit * two * ten
        return 2 * cards + suit + two + ten + self.win * wins
