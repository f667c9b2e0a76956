"""What differs between a better and a worse move, while some cards are hidden."""

from collections import Counter
from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from cardcli.cards import Card, Cards, a_rank, spell
from cardcli.games.koltsina.core.board import PRIZES, as_set, captures
from cardcli.games.koltsina.core.card_sets import cards_in
from cardcli.games.koltsina.judging.analysis import Analysis
from cardcli.games.koltsina.judging.lookahead import Trial
from cardcli.games.koltsina.judging.phrases import after, doing, how_often, opponent
from cardcli.games.koltsina.judging.threats import Threats, count, takes_of
from cardcli.games.koltsina.moves import Move
from cardcli.wording import counted, listed

_CLEAR = 0.15  # Two chances that differ by less would read alike in tenths.


class Cause(NamedTuple):
    """Sentences, one a line, and how many cards of a prize the worse move loses in this way."""

    weight: float
    text: str


class Comparison:
    """Two moves of one view. A `prize` is the set of the cards that count for it."""

    def __init__(self, analysis: Analysis, better: Move, worse: Move, names: Sequence[str]) -> None:
        self.view = view = analysis.view
        self.better = better
        self.worse = worse
        self.names = names
        again = analysis.is_doubted(better, worse)
        self.good = analysis.trial(better, again)
        self.bad = analysis.trial(worse, again)
        self.pack, self.suit, two, ten = PRIZES[view.rules.scoring_suit]
        self.good_cards = two | ten
        self.threats = Threats(view, (better, worse))
        self.unseen = self.threats.unseen
        self.hidden = as_set(self.unseen)
        self.kept = worse.card if worse.card != better.card else None

    def capture(self, prize: int) -> Cause | None:
        """The better move wins more at once."""
        gain = count(as_set(self.better._won), prize) - count(as_set(self.worse._won), prize)
        if gain <= 0:
            return None
        text = f"{doing(self.better)} wins {self._winnings(self.better)} at once"
        if self.worse.take:
            text += f", against {self._winnings(self.worse)} for {doing(self.worse)}"
        for whole in self.pack, self.suit:
            if self._settles(self.better, whole) and not self._settles(self.worse, whole):
                total, noun = count(self._pile_after(self.better), whole), self._noun(whole)
                text += f"\n{doing(self.better)} makes {total} {noun}s in all, "
                text += f"which settles most {noun}s"
        card = self.better.card
        if self.worse.take and card != self.worse.card and not self._take(card, self.worse):
            text += f"\n{doing(self.worse)} leaves {card} nothing to take"
        return Cause(2 * gain, text)  # What is not taken is left to the others, too.

    def _pile_after(self, move: Move) -> int:
        view = self.view
        piles = view.piles[view.seat % 2 :: 2] if view.rules.teams else [view.piles[view.seat]]
        return sum(map(as_set, piles)) | as_set(move._won)

    def _settles(self, move: Move, prize: int) -> bool:
        return 2 * count(self._pile_after(move), prize) > prize.bit_count()

    def reply(self, prize: int) -> Cause | None:
        """The worse move leaves more for an opponent to take."""
        seats = self.threats.opponents()
        costs = self.threats.extra_takes(self.worse, self.better, prize, seats)
        if fsum(costs.values()) <= 0:
            return None
        takers, words = self.threats.largest(self.worse, costs, prize)
        who = opponent(self.view, seats, self.names)
        holds = "holds one" if self.view.hand_sizes[seats[0]] else "is dealt one next round"
        chance = self.threats.holds(seats, takers)
        text = f"{words}, and {who} {holds} {how_often(chance)}"
        if self._is_one_card(prize) and self.view.stock and chance < _CLEAR:
            text = f"{words}, in this round or a later one"
        for good in cards_in(self.good_cards & as_set(takers)):
            if good.rank not in self.threats.replies[self.better]:
                text += f"\nWhoever has {good} wins it that way"
        others = {rank: -cost for rank, cost in costs.items() if cost < 0}
        if others:
            # The better move leaves something too, so the reason must compare the two.
            contrast = self._smaller_risk(prize)
            takers, words = self.threats.largest(self.better, others, prize)
            lower = self.threats.holds(seats, takers)
            if not contrast and chance - lower >= _CLEAR:
                contrast = f"{words}, but that is less likely: {how_often(lower)}"
            if not contrast:
                return None
            text += f"\n{contrast}"
        return Cause(0.7 * fsum(costs.values()), text)  # A hand makes only one of the takes.

    def partner(self, prize: int) -> Cause | None:
        """The better move leaves a capture that the partner is likelier to make."""
        following, partner = ((self.view.seat + step) % 4 for step in (1, 2))
        if not self.view.rules.teams or not self.view.hand_sizes[partner]:
            return None
        gains = self.threats.extra_takes(self.better, self.worse, prize, [partner])
        if max(gains.values(), default=0) <= 0:
            return None
        takers, words = self.threats.largest(self.better, gains, prize)
        ours, theirs = (
            self.threats.holds([partner], takers),
            self.threats.holds([following], takers),
        )
        if ours - theirs < _CLEAR:
            return None
        text = f"{words}, and your partner holds one {how_often(ours)}"
        return Cause(max(gains.values()) * (1 - theirs), text)

    def hidden_card(self, prize: int) -> Cause | None:
        """The good two or ten is won by capturing with it, too."""
        if not (self._is_one_card(prize) and prize & self.hidden):
            return None
        card = cards_in(prize)[0]
        takes = self.threats.replies[self.worse].get(card.rank)
        if not takes or card.rank in self.threats.replies[self.better]:
            return None
        who = opponent(self.view, self.threats.opponents(), self.names)
        text = f"{after(self.worse)}, {who} may have {card}, and win it by taking"
        return Cause(0.5, f"{text} {spell(cards_in(takes[0]))}")

    def own_card(self, prize: int) -> Cause | None:
        """The better move leaves something on the table for the good two or ten in the hand."""
        if not (self._is_one_card(prize) and prize & as_set(self.view.hand) & ~self.better._cards):
            return None
        good = cards_in(prize)[0]
        table, other = self.threats.table_after(self.better), self.threats.table_after(self.worse)
        takes = captures(prize, table)
        if takes and not captures(prize, other):
            take = spell(cards_in(takes[0] ^ prize))
            return Cause(0.1, f"{doing(self.better)} leaves {take} for your {good} to take")
        for part in cards_in(table & ~other):
            missing = good.rank - part.rank
            if not takes and any(card.rank == missing for card in self.unseen):
                text = f"{after(self.better)}, your {good} can take {part}"
                return Cause(0.06, f"{text} if someone drops {a_rank(missing)}")
        return None

    def dropped_card(self, prize: int) -> Cause | None:
        """Only the better move is ready for an unseen good two or ten to be dropped."""
        if not (self._is_one_card(prize) and prize & self.hidden):
            return None
        ready = self._own_captures(prize, self.better)
        if not ready or self._own_captures(prize, self.worse):
            return None
        card = ready[0] & ~(self.threats.table_after(self.better) | prize)
        return Cause(
            0.1,
            f"{after(self.better)}, your {spell(cards_in(card))} can take "
            f"{spell(cards_in(ready[0] ^ card))} if someone drops {spell(cards_in(prize))}, "
            f"but no card of yours can {after(self.worse)}",
        )

    def _own_captures(self, wanted: int, move: Move) -> list[int]:
        """Return the ways in which the rest of the hand could take this card from the table."""
        hand = as_set(self.view.hand) & ~move._cards
        table = self.threats.table_after(move) | wanted
        return [way for way in captures(hand, table) if way & wanted]

    def follow_up(self, prize: int) -> Cause | None:
        """The better move prepares a capture for the next turn."""
        ours, theirs = _next_captures(self.good, prize), _next_captures(self.bad, prize)
        gains = {
            play: cards - theirs.get(play, 0)
            for play, cards in ours.items()
            if not play[1] & self.hidden
        }
        if not gains:
            return None
        card, move = play = max(gains, key=gains.__getitem__)
        chance = self.good.follow_ups.count(play) / len(self.good.won)
        # A capture that is only put off gains nothing.
        put_off = count(move & as_set(self.worse._won), prize)
        gain = min(gains[play] - chance * put_off, fsum(ours.values()) - fsum(theirs.values()))
        if chance < _CLEAR or gain <= 0:
            return None
        takes = f"your {spell(cards_in(card))} takes {spell(cards_in(move ^ card))}"
        return Cause(gain, f"{after(self.better)}, {takes} at your next turn {how_often(chance)}")

    def last_capture(self, prize: int) -> Cause | None:
        high, low = (trial.last_captures / len(trial.won) for trial in (self.good, self.bad))
        if self.view.stock or high - low < _CLEAR:
            return None
        whose = "your team's" if self.view.rules.teams else "yours"
        condition = after(self.better)
        if self.kept is not None:
            condition = f"if you keep {self.kept}{self._later_use(self.kept)}"
        text = (
            f"{self._last_takes()}\nIt is {whose} {how_often(high)} "
            f"{condition}, but {how_often(low)} {after(self.worse)}"
        )
        return Cause((high - low) * (4 if prize == self.pack else 1), text)

    def _last_takes(self) -> str:
        """Name the good cards that may go with the last capture."""
        in_play = self.hidden | as_set(self.view.table + self.view.hand)
        free = cards_in(self.good_cards & in_play & ~as_set(self.better._won))
        named = [str(c) for c in free if _share(self.good, c) - _share(self.bad, c) >= 0.04]
        extra = f", where {listed(named)} may be left" if named else ""
        return f"the last capture takes the table{extra}"

    def _later_use(self, card: Card) -> str:
        """Say what a card that the better move keeps can capture."""
        take = self._take(card, self.better)
        if take:
            return f" to take {spell(take)} later"
        if any(each.rank == card.rank for each in self.unseen):
            return f" in case someone drops {a_rank(card.rank)}"
        return " to take a later sum" if 2 <= card.rank <= 10 else ""

    def _take(self, card: Card, move: Move) -> Cards:
        """Return the most that a card of the hand could take from the table after the move."""
        takes = takes_of(card, self.threats.table_after(move))
        return cards_in(max(takes, key=int.bit_count, default=0))

    def kept_card(self, prize: int) -> Cause | None:
        """The worse move spends a card that would do more later in the round."""
        card, other = self.kept, self.better.card
        if card is None:
            return None
        if self._is_one_card(prize):
            return self._kept_for(cards_in(prize)[0], card)
        if self.worse.take or self.better.take or as_set([card]) & self.good_cards:
            return None
        high, low = _share(self.good, card), _share(self.bad, card)
        if high - low < _CLEAR:
            return None
        who = "your team wins" if self.view.rules.teams else "you win"
        text = f"{card} is worth keeping{self._use_of(card, other)}: {who} {card} this round "
        text += f"{how_often(high)} if you keep it, but {how_often(low)} if you drop it now"
        return Cause((high - low) / 2, text)

    def _kept_for(self, good: Card, card: Card) -> Cause | None:
        if card == good and not self.worse.take:
            return Cause(0.05, f"{doing(self.better)} keeps {good} in hand, for a later capture")
        if card.rank == good.rank and as_set([good]) & self.threats.table_after(self.better):
            return Cause(0.1, f"{doing(self.better)} keeps {card}, which can take {good} later")
        return None

    def _use_of(self, card: Card, other: Card) -> str:
        """Say what makes one card of the hand better to keep than the other."""
        take = self._take(card, self.better)
        if take:
            return f", as it can take {spell(take)} later"
        if card.rank <= 10 < other.rank:
            return f", as {other} can take only {a_rank(other.rank)}"
        if max(other.rank, 2) < card.rank <= 10:
            return f", as it can take more sums than {other}"
        twins = [sum(each.rank == own.rank for each in self.unseen) for own in (card, other)]
        if twins[0] > twins[1]:
            return f", as more unseen cards match it than {other}"
        return ""

    def lesson(self) -> str:
        """Return the plain rule that makes the better move safe, if there is one."""
        better, worse = self.better, self.worse
        if worse.take and not worse._cards & better._cards:
            takers = self.threats.takers(better, as_set(worse.take))
            if takers <= 1:
                them = "it" if len(worse.take) == 1 else "them"
                return (
                    f"{spell(worse.take)} can wait: you hold {worse.card}, and {_few(takers)} "
                    f"can take {them}{_for_now(worse.card)}\n{self._gain_of_waiting()}"
                )
        if better.take:
            return self.urgency()
        card = better.card
        if not self.threats.takers(better, as_set([card])):
            return f"{card} is safe to drop: no unseen card can take it{_for_now(card)}"
        twins = [each for each in self.view.hand if each.rank == card.rank and each != card]
        if twins and worse.card not in twins:
            return f"{card} is a good card to drop: you hold {twins[0]}, which can take it back"
        return ""

    def urgency(self) -> str:
        """Say so if more cards threaten the better capture than the worse, if it is put off."""
        better, worse = self.better, self.worse
        if not (better.take and worse.take) or better._cards & worse._cards:
            return ""
        many = self.threats.takers(worse, as_set(better.take))
        few = self.threats.takers(better, as_set(worse.take))
        if many <= few:
            return ""
        return (
            f"{doing(better)} cannot wait: {counted(many, 'unseen card')} can spoil it, "
            f"and {f'only {few}' if few else 'none'} can spoil {doing(worse)}"
        )

    def _gain_of_waiting(self) -> str:
        if self.better.take:
            return f"so take {spell(self.better.take)} first, and you may get both"
        text = f"so get rid of {self.better.card} first, and save that capture"
        if self.last_capture(self.pack):
            return f"so get rid of {self.better.card} first"
        if self._is_likelier_last():
            return f"{text}: it may then be the last, which takes the table"
        return f"{text} for a later turn, when you would have to drop a card"

    def _is_likelier_last(self) -> bool:
        return not self.view.stock and self.good.last_captures > self.bad.last_captures

    def risked(self) -> str:
        """Speak of a good card that the better move drops, where an unseen card can take it."""
        card, dropped = self.better.card, as_set([self.better.card]) & self.good_cards
        if self.better.take or self.kept is None or not self.threats.takers(self.better, dropped):
            return ""
        taker = self._own_taker(dropped)
        if taker:
            return f"{card} is at risk on the table, but your {taker} can take it back"
        return f"that counts for more here than keeping {card} in hand"

    def _own_taker(self, wanted: int) -> str:
        """Name a card that is still in the hand after the better move, and can take this one."""
        ways = self._own_captures(wanted, self.better)
        table = self.threats.table_after(self.better)
        return spell(cards_in(ways[0] & ~table)) if ways else ""

    def put_off(self, good: Card) -> str:
        """Say why a good card can wait, which only the worse move wins at once."""
        if good == self.kept:
            return f"{good} can wait: you keep it{self._later_use(good)}"
        card = self._own_taker(as_set([good]))
        if not card:
            return ""
        takers = _few(self.threats.takers(self.better, as_set([good])))
        return f"{good} can wait: you hold {card}, and {takers} can take it{_for_now(good)}"

    def _smaller_risk(self, prize: int) -> str:
        """Say so if fewer cards can capture, or can win as much, after the better move."""
        bad, good = (
            [self.threats.most(move, card.rank, prize) for card in self.unseen]
            for move in (self.worse, self.better)
        )
        for size in sorted(set(bad) - {0}):
            many, few = (sum(most >= size for most in each) for each in (bad, good))
            if few < many:
                what = spell(cards_in(prize & self.good_cards))
                if not self._is_one_card(prize):
                    what = f"{counted(size, self._noun(prize))} or more"
                does = "capture" if (prize, size) == (self.pack, 2) else f"win {what}"
                return (
                    f"{doing(self.worse)} lets {counted(many, 'unseen card')} {does}, "
                    f"against {few or 'none'} {after(self.better)}"
                )
        return ""

    def plain_difference(self) -> str:
        """Say what each move leaves or keeps, for want of a measured cause."""
        for good in cards_in(self.good_cards):
            cause = self.hidden_card(as_set([good]))
            if cause:
                return cause.text
        risk = self._smaller_risk(self.pack) or self._smaller_risk(self.suit)
        if risk:
            return risk
        if self.kept is not None:
            text = f"{doing(self.better)} keeps {self.kept}{self._later_use(self.kept)}"
            if self._is_likelier_last():
                text += "\nA late capture may be the last, which takes the table"
            return text
        for card in self.view.hand:
            take = self._take(card, self.better)
            if card != self.better.card and len(take) > len(self._take(card, self.worse)):
                return f"{doing(self.better)} leaves {spell(take)} for your {card} to take"
        return ""

    def _is_one_card(self, prize: int) -> bool:
        return not prize & ~self.good_cards

    def _noun(self, prize: int) -> str:
        return "card" if prize == self.pack else self.view.rules.scoring_suit[:-1]

    def _winnings(self, move: Move) -> str:
        won = as_set(move._won)
        best = [str(card) for card in cards_in(won & self.good_cards)]
        if won & self.suit & ~self.good_cards:
            best.insert(0, counted(count(won, self.suit), self._noun(self.suit)))
        cards = counted(len(move._won), "card")
        return f"{cards} (including {listed(best)})" if best else cards


def _few(number: int) -> str:
    return f"only {counted(number, 'unseen card')}" if number else "no unseen card"


def _for_now(card: Card) -> str:
    """A number card may still become part of a sum."""
    return " for now" if card.rank <= 10 else ""


def _share(trial: Trial, card: Card) -> float:
    """Return how often the side has won this card by the round's end."""
    return sum(won >> card & 1 for won in trial.won) / len(trial.won)


def _next_captures(trial: Trial, prize: int) -> dict[tuple[int, int], float]:
    """Return the cards of a prize to expect from each capture at the viewer's next turn."""
    expected = {}
    for (card, move), times in Counter(trial.follow_ups).items():
        if move != card:
            expected[card, move] = count(move, prize) * times / len(trial.won)
    return expected
