"""The coach's search: a move is played out to the round's end, against guessed hands.

It is `expert`'s method, but it keeps what came of each guess, so that the coach can give reasons.
In the last round, each seat also plans its last cards.
"""

from itertools import cycle
from random import Random

from cardcli.games.koltsina.core import card_sets as sets
from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.core.greedy import GREEDY, Greedy
from cardcli.games.koltsina.expert.evaluation import Evaluation
from cardcli.games.koltsina.expert.inference import Guesser
from cardcli.games.koltsina.judging import outlook as outlooks
from cardcli.games.koltsina.judging.outlook import Outlook
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import HAND
from cardcli.games.koltsina.state import View
from cardcli.system.signals import let_others_in

_REPLIERS = 30  # greedy players, among whom the guesses are shared out


def planned_turns(view: View) -> int:
    """Return how many of the game's last turns are planned, and not greedy.

    Each turn more multiplies the work. A full hand needs that work for its follow-up, and a last
    round of two is searched only when its table is too crowded to solve.
    """
    if view.stock:
        return 0
    seats = len(view.piles)
    if seats == 2 or len(view.hand) == HAND:
        return 2 * seats
    return 2 * seats + 2


class Trial:
    """What came of one move, with one plan for the next. Each list has an item for each guess."""

    def __init__(self) -> None:
        self.total = Outlook(0, 0)
        self.won: list[int] = []  # the cards that this side has at the round's end
        self.follow_ups: list[tuple[int, int]] = []  # its next card, and the whole of that move
        self.last_captures = 0  # how often this side captured last

    def add(self, other: "Trial") -> None:
        self.total.add(other.total)
        self.won += other.won
        self.follow_ups += other.follow_ups
        self.last_captures += other.last_captures

    @property
    def outlook(self) -> Outlook:
        return self.total.divided_by(len(self.won))


class Lookahead:
    """Tries each move against the same guesses."""

    def __init__(self, view: View, guesses: int, rng: Random) -> None:
        self.seat = view.seat
        self.is_last_round = not view.stock
        self.planned = planned_turns(view)
        self.greedy = GREEDY[view.rules.scoring_suit]
        self.evaluation = Evaluation(view)
        guesser = Guesser(view, rng)
        self.guesses = []
        for _ in range(guesses):
            let_others_in()
            self.guesses.append(guesser.guess())
        # A little noise breaks greedy's ties, and breaks them alike for every move.
        self.repliers = [self.greedy.with_noise(rng.random) for _ in range(_REPLIERS)]

    def trial(self, move: Move) -> Trial:
        """Guesses that leave the same options share a follow-up, so none is chosen by peeking."""
        by_options: dict[int, list[Trial]] = {}  # by the cards that can capture at the next turn
        for guess, replies in zip(self.guesses, cycle(self.repliers), strict=False):
            let_others_in()
            self._try(guess.after(move._cards), replies, by_options)
        whole = Trial()
        points = 0.0
        for trials in by_options.values():
            whole.add(max(trials, key=_worth))
            points += max([each.total.points for each in trials])
        whole.total.points = points  # Whoever plays for points would follow up in another way.
        return whole

    def _try(self, board: Board, replies: Greedy, by_options: dict[int, list[Trial]]) -> None:
        """Play out a guess, once for each follow-up, unless the viewer's next turn is planned."""
        left_at_next_turn = board.turns_left() - (board.seats - 1)
        if left_at_next_turn <= self.planned:
            if not by_options:
                by_options[0] = [Trial()]
            self._play_out(board, replies, by_options[0][0])
            return
        while board.turn != self.seat:
            board.play(replies.choose(board, 0))
        options = self._options(board, may_decline=not board.must_capture)
        capturing = 0
        for move in options:
            if move & board.table:
                capturing |= move & board.hand()
        if capturing not in by_options:
            by_options[capturing] = [Trial() for _ in options]
        trials = by_options[capturing]
        for place in range(len(options)):
            move = options[place]
            trial = trials[place]
            trial.follow_ups.append((move & board.hand(), move))
            self._play_out(board.after(move), replies, trial)

    def _options(self, board: Board, may_decline: bool) -> list[int]:
        """Return each card's drop and its richest capture. A last card captures if it can."""
        hand = board.hand()
        may_decline = may_decline and sets.count(hand) > 1
        options = []
        while hand:
            card = hand & -hand
            hand ^= card
            richest = self.greedy.richest(card, board.table)
            if may_decline and richest & board.table:
                options.append(card)
            options.append(richest)
        return options

    def _play_out(self, board: Board, replies: Greedy, trial: Trial) -> None:
        """Play to the round's end, and add what comes of it to the trial."""
        side = self.seat % board.sides
        while board.turns_left() > self.planned:
            board.play(replies.choose(board, 0))
        if self.is_last_round:
            board = self._best_ending(board)
            trial.total.add(outlooks.at_the_end(board, side))
        else:
            trial.total.add(outlooks.between_rounds(board, side, self.evaluation))
        trial.won.append(board.won[side])
        trial.last_captures += board.last_side == side

    def _best_ending(self, board: Board) -> Board:
        """Play to the game's end. Each seat plays the card that ends best for its own side."""
        hand = board.hands[board.turn]
        while sets.count(hand) == 1:
            board.play(self.greedy.richest(hand, board.table))
            hand = board.hands[board.turn]
        if not hand:
            board.finish()
            return board
        side = board.turn % board.sides
        options = self._options(board, may_decline=False)
        best = self._best_ending(board.after(options.pop()))
        for move in options:
            if best.share_of_the_win(side) == 1:
                break  # To look for more points as well would take much longer.
            ending = self._best_ending(board.after(move))
            if outlooks.worth_of_ending(ending, side) > outlooks.worth_of_ending(best, side):
                best = ending
        return best


def _worth(trial: Trial) -> float:
    return trial.total.worth()
