"""Each claim in a reason is checked here by counting, without the code that made it."""

import re
from itertools import combinations, permutations
from random import Random

import pytest

from cardcli.cards import CARD, PACK, parse_cards
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina import position
from cardcli.games.koltsina.expert.advice import advice
from cardcli.games.koltsina.expert.reasons import contrast, ranked_reasons
from cardcli.games.koltsina.expert.review import judge_move
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.robots import greedy
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State


def views(seed, seats=2, **rules):
    rng = Random(seed)
    game = State.dealt(tuple(shuffled(PACK, rng)), seats, Rules(**rules))
    while game.turn is not None:
        yield (view := game.view(game.turn))
        game.apply(greedy(view, rng) if rng.random() < 0.7 else rng.choice(view.moves))


def won(move):
    return [move.card, *move.take] if move.take else []


def takers(view, move, cards, of=None):
    table = set(view.table) ^ set(move.take or [move.card])
    numbers = [card for card in table if card.rank < 10]
    groups = [(card,) for card in table] + [
        group
        for size in range(2, len(numbers) + 1)
        for group in combinations(numbers, size)
        if sum(card.rank for card in group) <= 10
    ]
    ranks = {sum(card.rank for card in group) for group in groups if not of or CARD[of] in group}
    return sum(card.rank in ranks for card in cards)


def number(word):
    return 0 if word in ("no", "none") else int(word)


def check(view, text, move, other, is_better):
    """That `text` is true of `move`, and that it sets it above or below `other`."""
    better, worse = (move, other) if is_better else (other, move)
    suit = view.rules.suit

    def said(pattern):
        return re.fullmatch(pattern, text.removesuffix(f", which {other} does not"))

    if found := said(r"(banks|takes|does not win) (\w+), worth a point"):
        assert found[2] in ("10D", f"2{suit}") and is_better == (found[1] != "does not win")
        assert CARD[found[2]] in set(won(better)) - set(won(worse))
        assert not is_better or (found[1] == "banks") == (CARD[found[2]] == move.card)
    elif found := said(r"wins (?:only )?(\w+) (card|spade|club)s?(?: instead of (\w+))?"):
        assert found[2] in ("card", view.rules.scoring_suit[:-1])
        count = {
            m: sum(found[2] == "card" or c.suit == suit for c in won(m)) for m in (move, other)
        }
        assert count[move] == number(found[1]) and count[better] > count[worse]
        assert not found[3] or count[other] == number(found[3])
    elif found := said(
        r"lets (?:only )?(\w+) of the (\d+) unseen cards (?:capture|take (\w+))"
        r"(?:, instead of (\d+))?"
    ):
        count = {each: takers(view, each, view.unseen, found[3]) for each in (move, other)}
        assert (count[move], len(view.unseen)) == (number(found[1]), int(found[2]))
        assert count[better] < count[worse]
        assert not found[4] or count[other] == int(found[4])
    elif found := said(r"leaves (a|no) capture for your (\w+)"):
        card = CARD[found[2]]
        assert card in set(view.hand) - {move.card, other.card} and is_better == (found[1] == "a")
        assert takers(view, better, [card]) and not takers(view, worse, [card])
    elif found := said(r"(keeps|drops) (\w+), a (?:spade|club)(, in hand.*)?"):
        assert str(worse) == found[2] and worse.card.suit == suit != better.card.suit
        assert is_better == (found[1] == "keeps")
    elif found := said(r"(saves|captures with) (\w+) .* the last capture wins the table"):
        assert worse.card == CARD[found[2]] != better.card and worse.take and not view.stock
        assert is_better == (found[1] == "saves")
    elif found := said(r"(keeps|uses up) (\w+)(?: for later(?: and plays (\w+) instead)?|, .*)"):
        assert worse.card == CARD[found[2]] != better.card and is_better == (found[1] == "keeps")
        assert found[3] in (None, str(move.card))
    else:
        found = said(r"(takes|leaves) (.+) (?:off|on) the table.*")
        assert found, text
        taker, leaver = (move, other) if found[1] == "takes" else (other, move)
        assert set(parse_cards(found[2])) <= set(taker.take) - set(leaver.take)


@pytest.mark.parametrize("seed", range(8))
def test_every_reason_is_true_and_tells_the_moves_apart(seed):
    rules = {"scoring_suit": ("spades", "clubs")[seed % 2], "teams": seed % 6 == 0}
    for view in views(seed, 2 if seed % 3 else 4, **rules):
        for better, worse in permutations(view.moves[-5:], 2):
            check(view, contrast(view, better, worse), better, worse, True)
            merit, shortfall = ranked_reasons(view, [better, worse])
            check(view, shortfall, worse, better, False)
            if merit.endswith("worth a point"):  # told even if both moves win it
                assert CARD[merit.split()[1].rstrip(",")] in won(better)
            else:
                check(view, merit, better, worse, True)


@pytest.mark.parametrize(
    ("hand", "table", "better", "worse", "why"),
    [
        ("10H", "10D", "10H 10D", "10H", "takes 10D, worth a point, which 10H does not"),
        ("7H", "7S 7D", "7H 7S", "7H 7D", "wins 1 spade instead of none"),
        ("7H", "3C 4D 7D", "7H 3C 4D", "7H 7D", "wins 3 cards instead of 2"),
    ],
)
def test_the_weightiest_difference_is_told(hand, table, better, worse, why):
    assert contrast(position(hand, table), parse_move(better), parse_move(worse)) == why


def test_advice_for_a_forced_move_says_so():
    assert [row.reason for row in advice(position("KS"), Random(0), 1)] == ["is your only move"]


def test_leaving_the_good_ten_is_a_mistake_and_the_better_move_is_not():
    view = position("10H 5C 8D KD", "10D 5H")
    found = judge_move(view, parse_move("10H"))
    assert (str(found.best), found.is_mistake) == ("10H 10D", True)
    assert found == judge_move(view, parse_move("10H"))
    assert judge_move(view, found.best)[1:4] == (found.best, 0, False)


def test_a_move_outside_the_shortlist_is_judged():
    view = position("10S JH QH KH", [card for card in PACK if card.rank < 10])
    assert judge_move(view, parse_move("10S 9H AH"), effort=2).loss > 0


def ending(game, move, seat):
    """The lead and the points of `seat` after best play."""
    (game := game.copy()).apply(move)
    if game.turn is None:
        return game.scores()[seat] - game.scores()[1 - seat], game.scores()[seat]
    return (max if game.turn == seat else min)(ending(game, each, seat) for each in game.moves())


def test_the_last_round_for_two_is_judged_exactly():
    losses = []
    for view in (view for seed in range(12) for view in list(views(seed))[43:]):
        ends = {move: ending(view.sample(Random(0)), move, view.seat) for move in view.moves}
        for move, (lead, points) in ends.items():
            found, (top_lead, top) = judge_move(view, move), max(ends.values())
            assert (ends[found.best], found.loss) == ((top_lead, top), top - points)
            if found.best != move:
                scores = f"{top}-{top - top_lead}, not {points}-{points - lead}"
                assert found.reason.endswith(f"best play then ends {scores}")
            losses.append(found.loss)
    assert max(losses) >= 1
