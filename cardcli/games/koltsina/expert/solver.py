"""Perfect play in the last round of two, where the unseen cards are the other hand."""

from typing import NamedTuple

from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.core.greedy import GREEDY
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import View

# Work is counted in moves listed, so that crowded tables are given up without a clock. All of
# it takes compiled code a few hundredths of a second, so Ctrl-C can wait for its end.
WORK = 1_000_000
MANY = 10  # moves; among more than these, it pays to leave out those that are alike


class Ending(NamedTuple):
    """How a game ends for one seat."""

    lead: int  # in points, over the opponent
    points: int


def solve(view: View) -> dict[Move, Ending]:
    """Return each distinct move's ending, or nothing if cards are hidden or the table is huge."""
    if len(view.piles) > 2 or view.stock:
        return {}
    solver = _Solver(view)
    board = Board(view.rules, view.seat, view.table, view.piles, view.last_capturer)
    board.deal(view.seat, view.hand)
    board.deal(1 - view.seat, view.unseen)
    moves = {move._cards: move for move in view.moves}
    endings = {}
    for cards in solver.greedy.distinct(list(moves)):
        value = solver.value(board.after(cards), _value_of(-5, 0), _value_of(5, 5))
        if solver.work < 0:
            return {}
        endings[moves[cards]] = Ending(lead=value // 10 - 5, points=value % 10)
    return endings


def _value_of(lead: int, points: int) -> int:
    """Put an ending in one number, 0 or more. The lead comes first, and points break its ties."""
    return 10 * (lead + 5) + points


class _Solver:
    """An alpha-beta search, for the seat of one view."""

    def __init__(self, view: View) -> None:
        self.seat = view.seat
        self.greedy = GREEDY[view.rules.scoring_suit]
        self.work = WORK
        # This is what a position costs besides its moves. It grows fast on a crowded table.
        self.step = 10 + len(view.table) ** 4 // 6000

    def value(self, board: Board, low: int, high: int) -> int:
        """Return the value of best play, or the nearer bound if it lies beyond `low` or `high`."""
        moves = board.moves()
        self.work -= self.step + 2 * len(moves)
        if not moves:
            board.finish()
            points = board.scores[self.seat]
            return _value_of(points - board.scores[1 - self.seat], points)
        # The richer moves come first, since they cut the search short most often.
        if len(moves) > MANY:
            moves = self.greedy.distinct(moves)
        else:
            moves.reverse()
        for move in moves:
            value = self.value(board.after(move), low, high)
            if board.turn == self.seat:
                low = max(low, value)
            else:
                high = min(high, value)
            if low >= high or self.work < 0:
                break
        return low if board.turn == self.seat else high
