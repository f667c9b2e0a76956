"""A side's chance to win, between two rounds or at the end of the game."""

from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.expert.evaluation import Evaluation, Prize

POINTS_IN_A_WIN = 500  # Points count a little, so that moves have an order in a game that is won.


class Outlook:
    """What one side can expect. A draw counts as its share of the win."""

    def __init__(self, chance: float, points: float) -> None:
        self.chance = chance
        self.points = points
        self.prizes = [0.0, 0.0, 0.0, 0.0]  # the chance of each

    def worth(self) -> float:
        return self.chance + self.points / POINTS_IN_A_WIN

    def add(self, other: "Outlook") -> None:
        self.chance += other.chance
        self.points += other.points
        for prize in range(4):
            self.prizes[prize] += other.prizes[prize]

    def divided_by(self, count: int) -> "Outlook":
        mean = Outlook(self.chance / count, self.points / count)
        for prize in range(4):
            mean.prizes[prize] = self.prizes[prize] / count
        return mean


def worth_of_ending(board: Board, side: int) -> float:
    """Return the `worth` of a finished game, without the cost of making its Outlook."""
    return board.share_of_the_win(side) + board.scores[side] / POINTS_IN_A_WIN


def at_the_end(board: Board, side: int) -> Outlook:
    outlook = Outlook(board.share_of_the_win(side), board.scores[side])
    for prize in range(4):
        outlook.prizes[prize] = board.winner(board.prizes[prize]) == side
    return outlook


def between_rounds(board: Board, side: int, evaluation: Evaluation) -> Outlook:
    """Return the outlook that follows from the chances which `expert` gives each prize."""
    cards = _chances(evaluation.cards, board, True)
    suit = _chances(evaluation.suit, board, True)
    two = _chances(evaluation.two, board, False)
    ten = _chances(evaluation.ten, board, False)
    return from_prizes(side, cards, suit, two, ten)


def _chances(prize: Prize, board: Board, may_tie: bool) -> list[float]:
    """Return each side's chance. They add up to 1, or to less if the prize may go to nobody."""
    prize.look_at(board)
    chances = []
    whole = 0.0
    for side in range(board.sides):
        chance = prize.chance(side)
        chances.append(chance)
        whole += chance
    if whole > 1 or not may_tie:
        return [chance / whole for chance in chances]
    return chances


def from_prizes(
    side: int, cards: list[float], suit: list[float], two: list[float], ten: list[float]
) -> Outlook:
    """Take the prizes as independent. Each list has every side's chance of one prize.

    Most cards is worth as much as two of the three small prizes. This side's chances of those three
    are `a`, `b` and `c`, and a rival's are `x`, `y` and `z`.
    """
    a, b, c = suit[side], two[side], ten[side]
    all_three = a * b * c
    with_cards = 1.0  # the share of the win if this side has most cards
    without = 0.0  # the chance to win while a rival has
    nobody = 1 - cards[side]  # the chance that nobody has
    # This is the chance to have one small prize, while no rival has the other two.
    alone = a * (1 - b) * (1 - c) + (1 - a) * b * (1 - c) + (1 - a) * (1 - b) * c
    for rival in range(len(cards)):
        if rival != side:
            has_cards, x, y, z = cards[rival], suit[rival], two[rival], ten[rival]
            # Two small prizes draw against most cards, if the third goes to neither side.
            free_suit, free_two, free_ten = 1 - a - x, 1 - b - y, 1 - c - z
            they_draw = free_suit * y * z + x * free_two * z + x * y * free_ten
            we_draw = free_suit * b * c + a * free_two * c + a * b * free_ten
            with_cards -= x * y * z + they_draw / 2
            without += has_cards * (all_three + we_draw / 2)
            nobody -= has_cards
            alone -= a * y * z + x * b * z + x * y * c
    # If nobody has most cards, two small prizes win, and one alone shares the win.
    in_a_tie = a * b + a * c + b * c - 2 * all_three + alone / min(len(cards), 3)
    most_cards = cards[side]
    chance = most_cards * with_cards + without + nobody * in_a_tie
    outlook = Outlook(chance, 2 * most_cards + a + b + c)
    outlook.prizes = [most_cards, a, b, c]
    return outlook
