"""How `expert` chooses: a search against guessed hands, and an exact last round for two."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated

from cardcli.cards import Card
from cardcli.games.koltsina.expert.evaluation import chances, layout, total
from cardcli.games.koltsina.expert.inference import guesses
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.robots import WORTH, gain
from cardcli.games.koltsina.rules import HAND
from cardcli.games.koltsina.state import State, View

EFFORT = 20  # guesses for each card in the opponent's hand; a third as many with four seats
MOST_EFFORT = 10_000
CANDIDATES = 10  # the most moves tried now,
FOLLOW_UPS = 6  # and at the next turn
WIN = 15  # what beating the other side is worth, in points; four sides play for points alone
# Work is counted in moves listed, so that crowded tables are cut short without a clock.
STEP = 10  # what a position costs besides its moves
SEARCH_WORK = 8_000  # for each unit of effort
SOLVER_WORK = 1_000_000

Effort = Annotated[int, range(1, MOST_EFFORT + 1)]
Worth = Mapping[Card, float]
Kind = tuple[tuple[int, float], ...]
Ending = tuple[int, int]  # the final lead over the opponent, and the final points


def expert(view: View, rng: Random, effort: Effort = EFFORT) -> Move:
    """Infers the hidden hands, looks ahead, and plays for the best chance to win."""
    if len(view.moves) == 1:
        return view.moves[0]
    return _choose(view, rng, effort, solve(view, rng))


def assess(view: View, rng: Random, effort: Effort = EFFORT) -> list[tuple[Move, float]]:
    """The moves considered, each with the final points that this side can expect.

    `expert`'s own move comes first and the rest follow by points. Since it plays to win, its move
    can expect slightly fewer points than the next.
    """
    if not view.moves:
        return []
    solved = solve(view, rng)
    choice = _choose(view, rng, effort, solved)
    if solved:
        points = {move: float(ending[1]) for move, ending in solved.items()}
    else:
        search = Search(view, rng, effort)
        candidates = [Candidate(move) for move in shortlist(view.moves, search.worth, CANDIDATES)]
        search.test(candidates, search.samples)
        points = {candidate.move: candidate.value() for candidate in candidates}
    return sorted(points.items(), key=lambda pair: (pair[0] != choice, -pair[1]))


def _choose(view: View, rng: Random, effort: int, solved: dict[Move, Ending]) -> Move:
    moves: Sequence[Move] = view.moves
    if solved:
        # All of these are perfect. The search picks the one that a greedy reply gets most wrong.
        lead = max(solved.values())[0]
        moves = [move for move, ending in solved.items() if ending[0] == lead]
    win = 0 if layout(view) == "four" else WIN
    search = Search(view, rng, effort, win, foresight=bool(solved))
    return search.best_of(moves)


class Candidate:
    """A move, and how each follow-up to it has fared.

    Guesses that leave the same options must share a follow-up, or the search would be choosing it
    with a peek at the hidden hands.
    """

    def __init__(self, move: Move) -> None:
        self.move = move
        self.tests = 0
        self.totals: dict[tuple[Card, ...], list[float]] = {}

    def add(self, options: Sequence[Move], values: list[float]) -> None:
        self.tests += 1
        totals = self.totals.setdefault(tuple([move.card for move in options]), [0.0] * len(values))
        for place, value in enumerate(values):
            totals[place] += value

    def value(self) -> float:
        return total(map(max, self.totals.values())) / self.tests


class Search:
    """Plays moves out to the round's end against guessed hands, and values what results."""

    def __init__(
        self, view: View, rng: Random, effort: int, win: int = 0, foresight: bool = False
    ) -> None:
        self.seat = view.seat
        self.rng = rng
        self.win = win
        self.foresight = foresight
        self.seats = len(view.piles)
        self.left = sum(view.hand_sizes)
        self.worth = WORTH[view.rules.suit]
        self.guesses = guesses(view, rng)
        hidden = min(self.left - len(view.hand), HAND)
        self.samples = 0 if foresight else effort * hidden // (self.seats - 1)
        self.work = effort * SEARCH_WORK

    def best_of(self, moves: Sequence[Move]) -> Move:
        candidates = [Candidate(move) for move in shortlist(moves, self.worth, CANDIDATES)]
        stages = (len(candidates) - 1).bit_length()
        for _ in range(stages):  # each stage drops the worse half
            self.test(candidates, self.samples // stages)
            candidates = sorted(candidates, key=Candidate.value, reverse=True)[
                : (len(candidates) + 1) // 2
            ]
        return candidates[0].move

    def test(self, candidates: list[Candidate], samples: int) -> None:
        """Try every candidate against the same guesses: one at least, more while the work lasts."""
        for _ in range(max(samples, 1)):
            guess = next(self.guesses)
            # A little noise breaks greedy's ties, and breaks them alike for every candidate.
            noisy_worth = {card: worth + self.rng.random() for card, worth in self.worth.items()}
            for candidate in candidates:
                self._try(candidate, guess, noisy_worth)
            if self.work < 0:
                break

    def _try(self, candidate: Candidate, guess: State, noisy_worth: Worth) -> None:
        game = _after(guess, candidate.move)
        if self.left <= self.seats:
            candidate.add((), [self._play_out(game, self.left - 1, noisy_worth)])
            return
        for _ in range(self.seats - 1):
            game.apply(_greedy(self._moves(game), noisy_worth))
        options = self._options(game)
        left = self.left - self.seats - 1
        candidate.add(
            options, [self._play_out(_after(game, move), left, noisy_worth) for move in options]
        )

    def _play_out(self, game: State, left: int, noisy_worth: Worth) -> float:
        for later in reversed(range(left)):
            if self.foresight and game.turn == self.seat:
                return max(
                    self._play_out(_after(game, m), later, noisy_worth) for m in self._options(game)
                )
            game.apply(_greedy(self._moves(game), noisy_worth))
        return self._value(game)

    def _value(self, game: State) -> float:
        if game.turn is None:
            scores = game.scores()
            points = scores[self.seat]
            return points + self.win * (points > scores[self.seat - 1])
        cards, suit, two, ten = chances(game.view(self.seat))
        # Of two sides, one wins with most cards and any other prize, or with the other three.
        wins = cards * (1 - (1 - suit) * (1 - two) * (1 - ten)) + (1 - cards) * suit * two * ten
        return 2 * cards + suit + two + ten + self.win * wins

    def _moves(self, game: State) -> Sequence[Move]:
        moves = game.moves()
        self.work -= STEP + len(moves)
        return moves

    def _options(self, game: State) -> Sequence[Move]:
        moves = self._moves(game)
        return moves if len(moves) <= FOLLOW_UPS else shortlist(moves, self.worth, FOLLOW_UPS)


class _TooBig(Exception):
    """The solver has run out of work."""


def solve(view: View, rng: Random) -> dict[Move, Ending]:
    """Each move's ending under perfect play, if nothing is hidden and the table is not huge."""
    if len(view.piles) > 2 or view.stock:
        return {}
    seat = view.seat
    worth = WORTH[view.rules.suit]
    work = SOLVER_WORK
    step = STEP + len(view.table) ** 4 // 6000  # every move is slower on a crowded table

    def alpha_beta(game: State, low: Ending, high: Ending) -> Ending:
        nonlocal work
        moves: Sequence[Move] = game.moves()
        work -= step + 2 * len(moves)
        if work < 0:
            raise _TooBig
        if game.turn is None:
            scores = game.scores()
            return scores[seat] - scores[1 - seat], scores[seat]
        for move in _distinct(moves, worth) if len(moves) > CANDIDATES else reversed(moves):
            ending = alpha_beta(_after(game, move), low, high)
            if game.turn == seat:
                low = max(low, ending)
            else:
                high = min(high, ending)
            if low >= high:
                break
        return low if game.turn == seat else high

    game = view.sample(rng)
    try:
        moves = _distinct(view.moves, worth)
        return {move: alpha_beta(_after(game, move), (-5, 0), (5, 5)) for move in moves}
    except _TooBig:
        return {}


def _after(game: State, move: Move) -> State:
    game = game.copy()
    game.apply(move)
    return game


def _greedy(moves: Sequence[Move], worth: Worth) -> Move:
    return moves[0] if len(moves) == 1 else max(moves, key=lambda move: gain(move, worth))


def kind(move: Move, worth: Worth) -> Kind:
    """The same for moves that differ only in suits that do not score."""
    taken = sorted([(card.rank, worth[card]) for card in move.take])
    return (move.card.rank, worth[move.card]), *taken


def _distinct(moves: Sequence[Move], worth: Worth) -> list[Move]:
    """One move of each kind, richest first."""
    kinds: dict[Kind, Move] = {}
    for move in moves:
        kinds.setdefault(kind(move, worth), move)
    return sorted(kinds.values(), key=lambda move: -gain(move, worth))


def shortlist(moves: Sequence[Move], worth: Worth, most: int) -> list[Move]:
    """At most `most` distinct moves: each card's richest capture, then drops, then the rest."""
    distinct = _distinct(moves, worth)
    richest = {move.card: move for move in reversed(distinct) if move.take}
    distinct.sort(key=lambda move: (move is not richest.get(move.card), bool(move.take)))
    return distinct[:most]
