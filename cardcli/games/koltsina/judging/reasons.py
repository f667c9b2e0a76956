"""Why one move is better than another: the prize that is at stake, and how it would be lost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from math import fsum
from random import Random
from typing import NamedTuple

from cardcli.cards import RANK_NAMES, Card, Cards, spell
from cardcli.games.koltsina.core.board import PRIZES, as_set
from cardcli.games.koltsina.core.card_sets import cards_in
from cardcli.games.koltsina.expert.inference import LEAST_ODDS, hand_odds
from cardcli.games.koltsina.expert.solver import solve
from cardcli.games.koltsina.judging.analysis import Analysis
from cardcli.games.koltsina.judging.lookahead import Trial
from cardcli.games.koltsina.moves import Move, legal_moves
from cardcli.games.koltsina.rules import HAND, point_winners, side_counts
from cardcli.games.koltsina.state import State, View
from cardcli.wording import counted, listed

MISSED = "missed capture"
LEFT_OPEN = "left open"
NO_FOLLOW_UP = "no follow-up"
LAST_CAPTURE = "last capture"
ORDER = "order of play"
KINDS = {
    MISSED: "Before you play, look for the richest capture: sums count too.",
    LEFT_OPEN: "Add up what your move leaves on the table, and ask which unseen cards take it.",
    NO_FOLLOW_UP: "Plan two moves: drop a card that another card of yours can take next.",
    LAST_CAPTURE: "In the last round, keep a card that can capture until the end.",
    ORDER: "Get rid of the cards that will not capture, and keep those that may.",
}
_LEAST_WEIGHT = 0.08  # cards of the prize; a smaller cause is told only for want of a better


class Reason(NamedTuple):
    """One of the KINDS, and some sentences."""

    kind: str
    text: str


class _Cause(NamedTuple):
    weight: float  # how many cards of the prize it is expected to cost
    kind: str
    text: str


def explain(analysis: Analysis, better: Move, worse: Move, names: Sequence[str] = ()) -> Reason:
    """Say why one move is better than another. `names` are by seat."""
    view = analysis.view
    rival = "your opponent" if len(view.piles) == 2 else "the next player"
    next_seat = (view.seat + 1) % len(view.piles)
    if names and names[next_seat] != "You":
        rival = names[next_seat]
    if analysis.solved:
        return _by_the_line(view, better, worse, rival)
    return _Comparison(analysis, better, worse, rival).reason()


def prize_names(view: View) -> list[str]:
    return ["most cards", f"most {view.rules.scoring_suit}", f"2{view.rules.suit}", "10D"]


def doing(move: Move) -> str:
    return f"taking {spell(move.take)} with {move.card}" if move.take else f"dropping {move.card}"


def _after(move: Move) -> str:
    return f"after {_step('you', move, is_you=True)}"


def _sentences(parts: Sequence[str]) -> str:
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts)


def _won(move: Move) -> int:
    return move._cards if move.take else 0


def _how_often(chance: float) -> str:
    tenths = int(10 * chance + 0.5)
    rare = {0: "less than 1 time in 10", 10: "nearly always"}
    return rare.get(tenths, f"about {counted(tenths, 'time')} in 10")


class _Comparison:
    """Finds the causes that set two moves apart, while some cards are hidden."""

    def __init__(self, analysis: Analysis, better: Move, worse: Move, rival: str) -> None:
        self.view = view = analysis.view
        self.better = better
        self.worse = worse
        self.rival = rival
        again = analysis.is_doubted(better, worse)
        self.ours = analysis.trial(better, again)
        self.theirs = analysis.trial(worse, again)
        self.after_better = _after(better)
        self.after_worse = _after(worse)
        self.chances = list(zip(self.ours.outlook.prizes, self.theirs.outlook.prizes, strict=True))
        gaps = [high - low for high, low in self.chances]
        self.place = gaps.index(max(gaps))
        self.prize = PRIZES[view.rules.scoring_suit][self.place]

    def reason(self) -> Reason:
        high, low = (f"{each:.0%}" for each in self.chances[self.place])
        gap = self.ours.outlook.chance - self.theirs.outlook.chance
        is_free_for_all = len(self.view.piles) > 2 and not self.view.rules.teams
        moved = self.chances[self.place][0] - self.chances[self.place][1]
        if moved < 0.01 or (is_free_for_all and moved < gap / 3):
            text = f"no one prize of yours is much likelier {self.after_better}"
            if gap >= 0.02:
                text += ", but the prizes more often fall so that nobody beats you"
            return Reason(ORDER, _sentences([text]))
        found = chain(
            self._capture(),
            self._reply(),
            self._unseen_prize(),
            self._follow_up(),
            self._last_capture(),
        )
        first, *others = sorted([*found, self._kept_card()], reverse=True)
        told = [
            first,
            *(each for each in others[:1] if each.kind != ORDER and each.weight > first.weight / 3),
        ]
        prize = prize_names(self.view)[self.place]
        stake = f"{doing(self.worse)} cuts your chance of {prize} from {high} to {low}"
        return Reason(first.kind, _sentences([*(each.text for each in told), stake]))

    def _count(self, cards: int) -> int:
        return (cards & self.prize).bit_count()

    def _capture(self) -> Iterator[_Cause]:
        more, fewer = (self._count(_won(move)) for move in (self.better, self.worse))
        if more > fewer:
            what = spell(cards_in(self.prize))
            if self.place < 2:
                what = counted(more, ("card", self.view.rules.scoring_suit[:-1])[self.place])
            instead = f", instead of {fewer or 'none'}" if self.place < 2 else ""
            text = f"{doing(self.better)} wins {what} at once{instead}"
            yield _Cause((more - fewer) * (1 if self.worse.take else 2), MISSED, text)

    def _table_after(self, move: Move) -> int:
        return as_set(self.view.table) ^ move._flips

    def _takes_after(self, move: Move) -> dict[int, tuple[int, Cards]]:
        """Return, by unseen rank, the most cards of the prize that it could win, and the take."""
        ranks = list({card.rank: card for card in self.view.unseen}.values())
        takes: dict[int, tuple[int, Cards]] = {}
        for reply in legal_moves(ranks, self._table_after(move), self.view.rules):
            count = self._count(as_set(reply.take)) + bool(reply.take and not self.place)
            if count > takes.get(reply.card.rank, (0,))[0]:
                takes[reply.card.rank] = count, reply.take
        return takes

    def _holds_rank(self, ranks: Sequence[int]) -> float:
        return holds_one(self.view, [card for card in self.view.unseen if card.rank in ranks])

    def _reply(self) -> Iterator[_Cause]:
        view = self.view
        has_cards = view.hand_sizes[(view.seat + 1) % len(view.piles)]
        if not (has_cards or view.stock):
            return
        after, otherwise = self._takes_after(self.worse), self._takes_after(self.better)
        costs = {
            rank: self._holds_rank([rank])
            * (after.get(rank, (0,))[0] - otherwise.get(rank, (0,))[0])
            for rank in sorted({*after, *otherwise})
        }
        weight = fsum(costs.values())
        if weight > 0:
            ranks = [max(costs, key=costs.__getitem__)]
            take = after[ranks[0]][1]
            if self.place > 1:
                ranks, take = sorted(after), cards_in(self.prize)
            cards = listed([RANK_NAMES[r] if r in (1, 11, 12, 13) else str(r) for r in ranks], "or")
            holds = "holds one" if has_cards else "leads the next round and is dealt one"
            text = (
                f"{self.after_worse}, any {cards} can take {spell(take)}, and {self.rival} {holds} "
                f"{_how_often(self._holds_rank(ranks))}"
            )
            yield _Cause(weight * 0.7, LEFT_OPEN, text)  # a hand makes only one of the takes

    def _unseen_prize(self) -> Iterator[_Cause]:
        """The good two or ten is won by capturing with it, too."""
        card = cards_in(self.prize)[0]
        if self.place > 1 and card in self.view.unseen:
            after, otherwise = (
                legal_moves([card], self._table_after(move), self.view.rules)[-1].take
                for move in (self.worse, self.better)
            )
            if after and not otherwise:
                text = (
                    f"{self.after_worse}, the holder of {card} can win it by taking {spell(after)}"
                )
                yield _Cause(holds_one(self.view, [card]), LEFT_OPEN, text)

    def _next_turn(self, trial: Trial) -> dict[tuple[int, int], float]:
        """Return the cards of the prize to expect from each capture at the viewer's next turn."""
        return {
            (card, move): times / len(trial.won) * self._count(move)
            for (card, move), times in Counter(trial.follow_ups).items()
            if move.bit_count() > 1
        }

    def _follow_up(self) -> Iterator[_Cause]:
        ours, theirs = self._next_turn(self.ours), self._next_turn(self.theirs)
        hidden = as_set(self.view.unseen)
        gains = {play: ours[play] - theirs.get(play, 0) for play in ours if not play[1] & hidden}
        if not gains:
            return
        play = max(gains, key=gains.__getitem__)
        chance = self.ours.follow_ups.count(play) / len(self.ours.won)
        if chance >= 0.15:
            card, move = play
            text = (
                f"{self.after_better}, your {spell(cards_in(card))} takes "
                f"{spell(cards_in(move ^ card))} at your next turn {_how_often(chance)}"
            )
            weight = min(gains[play], fsum(ours.values()) - fsum(theirs.values()))
            yield _Cause(weight, NO_FOLLOW_UP, text)

    def _last_capture(self) -> Iterator[_Cause]:
        high, low = (trial.last_captures / len(trial.won) for trial in (self.ours, self.theirs))
        if not self.view.stock and high - low >= 0.15:
            text = (
                f"the last capture takes the table. It is yours {_how_often(high)} "
                f"{self.after_better}, but {_how_often(low)} {self.after_worse}"
            )
            yield _Cause((high - low) * (4, 1, 1, 1)[self.place], LAST_CAPTURE, text)

    def _kept_card(self) -> _Cause:
        """Find the card in sight whose fate differs most."""
        in_sight = as_set((*self.view.hand, *self.view.table)) & ~_won(self.better)
        chances = {
            card: [
                sum(won >> card & 1 for won in trial.won) / len(trial.won)
                for trial in (self.ours, self.theirs)
            ]
            for card in cards_in(in_sight & self.prize)
        }
        card = max(chances, key=lambda each: chances[each][0] - chances[each][1], default=None)
        if card is None or chances[card][0] - chances[card][1] < 0.15:
            kept = spell(card for card in self.view.hand if card != self.better.card)
            left = f", with {kept} still in hand" if kept else ""
            return _Cause(
                _LEAST_WEIGHT / 8,
                ORDER,
                f"the rest of the round goes better {self.after_better}{left}",
            )
        high, low = map(_how_often, chances[card])
        text = f"{self.after_better}, you go on to win {card} {high}, but otherwise {low}"
        return _Cause(_LEAST_WEIGHT, ORDER, text)


def holds_one(view: View, cards: Sequence[Card]) -> float:
    """Return the chance that the next seat has, or is next dealt, one of these unseen cards."""
    seat = (view.seat + 1) % len(view.piles)
    odds = hand_odds(view).get(seat) or dict.fromkeys(view.unseen, 1.0)
    least = LEAST_ODDS * max(odds.values())
    hits = fsum(max(odds[card], least) for card in odds if card in cards)
    misses = [max(odds[card], least) for card in odds if card not in cards]
    none = 1.0
    for drawn in range(view.hand_sizes[seat] or HAND):
        left = fsum(misses) * max(1 - drawn / max(len(misses), 1), 0)
        none *= left / (left + hits) if left else 0
    return 1 - none


def _played_out(view: View, move: Move) -> State:
    """Return the finished game, after this move and then best play by both."""
    game = view.sample(Random(0))
    game.apply(move)
    while game.turn is not None:
        endings = solve(game.view(game.turn))
        game.apply(max(endings, key=endings.__getitem__, default=game.moves()[-1]))
    return game


def _by_the_line(view: View, better: Move, worse: Move, rival: str) -> Reason:
    """Give the reason in the last round of two, where the unseen cards are the other hand."""
    seat = view.seat
    good, bad = _played_out(view, better), _played_out(view, worse)
    line = bad.log[len(view.history) + 1 :]
    sentences = []
    if line:
        steps = [_step("you" if by == seat else rival, move, by == seat) for by, move in line]
        sentences.append(f"nothing is hidden now: {rival} holds {spell(view.unseen)}")
        sentences.append(f"{_after(worse)}, {listed(steps)}")
    winners = [point_winners(side_counts(game.piles, view.rules)) for game in (good, bad)]
    lost = [
        place
        for place, (before, now) in enumerate(zip(*winners, strict=True))
        if before != now and (before == seat or now == 1 - seat)
    ]
    at_stake = PRIZES[view.rules.scoring_suit][lost[0] if lost else 0]
    if good.last_capturer == seat != bad.last_capturer:
        kind = LAST_CAPTURE
        last = next(move for _, move in reversed(good.log) if move.take)
        sentences.append(f"the last capture takes the table, and your {last.card} could make it")
    elif (_won(better) & at_stake).bit_count() > (_won(worse) & at_stake).bit_count():
        kind = MISSED
    else:
        kind = LEFT_OPEN if line and _won(line[0][1]) & at_stake else ORDER
    high, low = (f"{game.scores()[seat]}-{game.scores()[1 - seat]}" for game in (good, bad))
    if lost:
        prizes = listed([prize_names(view)[place] for place in lost])
        sentences.append(f"that costs you {prizes}: it ends {low}, not {high}")
    else:
        sentences = [f"with best play it ends {low} either way"]
    return Reason(kind, _sentences(sentences))


def _step(who: str, move: Move, is_you: bool) -> str:
    ending = "" if is_you else "s"
    if move.take:
        return f"{who} take{ending} {spell(move.take)} with {move.card}"
    return f"{who} drop{ending} {move.card}"
