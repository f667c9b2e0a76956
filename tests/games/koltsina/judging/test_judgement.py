"""The coach. Each claim in a reason is checked here by counting, without the code that made it."""

import re
from collections import Counter
from itertools import islice, product
from math import prod
from random import Random
from statistics import fmean

import pytest

from cardcli.cards import CARD, PACK, RANK_NAMES, parse_cards
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina import Move, position
from cardcli.games.koltsina.judging import advice, outlook
from cardcli.games.koltsina.judging.analysis import analyse
from cardcli.games.koltsina.judging.judgement import Judgement, judge_move, percent
from cardcli.games.koltsina.judging.lookahead import Lookahead
from cardcli.games.koltsina.judging.reasons import KINDS, explain
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.robots import greedy
from cardcli.games.koltsina.rules import Rules, point_winners, side_counts
from cardcli.games.koltsina.state import State
from tests.support.koltsina import ctrl_c_after, game_of, guesses

CARDS = r"(?:10|[2-9AJQK])[SHDC](?: (?:10|[2-9AJQK])[SHDC])*"
OFTEN = r"less than 1 time in 10|about \d times? in 10|nearly always"
MOVE = rf"(?:drop(?:s|ping)? {CARDS}|tak(?:es?|ing) {CARDS} with {CARDS})"
NAMES = ["Ann", "Bo", "Cy", "Di"]


def views(seed, seats=2, **rules):
    rng = Random(seed)
    game = State.dealt(tuple(shuffled(PACK, rng)), seats, Rules(**rules))
    while game.turn is not None:
        yield (view := game.view(game.turn))
        game.apply(greedy(view, rng) if rng.random() < 0.7 else rng.choice(view.moves))


def move_in(words):
    *take, card = parse_cards(" ".join(re.findall(CARDS, words)))
    return Move(card, take)


def chance_in(words):
    return 1 if "always" in words else 0 if "less" in words else int(words.split()[1]) / 10


def after(game, move):
    (game := game.copy()).apply(move)
    return game


def can_take(card, table, taken):
    """Whether one of its captures has all of `taken`."""
    if card in table:
        return False
    return any(set(taken) <= set(move.take) for move in position([card], table).moves if move.take)


def check_sentence(view, found, text):
    """Returns the name of its form."""
    better, worse = found.advice, found.played
    table = set(view.table) ^ set(worse.take or [worse.card])
    seat = (view.seat + 1) % len(view.piles)

    def said(pattern):
        return re.fullmatch(pattern, text, re.IGNORECASE)

    if m := said(rf"({MOVE}) wins (.+?) at once(?:, instead of (\w+))?"):
        assert move_in(m[1]) == better
        won = [{move.card, *move.take} if move.take else set() for move in (better, worse)]
        if not m[3]:
            assert CARD[m[2]] in won[0] - won[1]
        else:
            assert m[2].split()[1][:4] in ("card", view.rules.scoring_suit[:4])
            counts = [sum("card" in m[2] or c.suit == view.rules.suit for c in w) for w in won]
            assert counts == [int(m[2].split()[0]), 0 if m[3] == "none" else int(m[3])]
        return "capture"
    if m := said(rf"after you ({MOVE}), any (.+) can take ({CARDS}), and (\w+) (.+) one ({OFTEN})"):
        assert (move_in(m[1]), m[4]) == (worse, NAMES[seat])
        named = re.split(", | or ", m[2])
        takers = {c for c in view.unseen if {str(c.rank), RANK_NAMES[c.rank]} & set(named)}
        assert takers and all(can_take(card, table, parse_cards(m[3])) for card in takers)
        assert (m[5] == "holds") == bool(view.hand_sizes[seat])
        hands = [after(game, worse).hands[seat] for game in islice(guesses(view, Random(1)), 300)]
        held = fmean(not takers.isdisjoint(hand) for hand in hands)
        assert held == pytest.approx(chance_in(m[6]), abs=0.17)
        return "reply"
    if m := said(rf"after you ({MOVE}), the holder of (\w+) can win it by taking ({CARDS})"):
        assert move_in(m[1]) == worse and CARD[m[2]] in view.unseen
        assert can_take(CARD[m[2]], table, parse_cards(m[3]))
        return "unseen prize"
    if m := said(rf"after you ({MOVE}), your (\w+) takes ({CARDS}) at your next turn ({OFTEN})"):
        assert move_in(m[1]) == better and CARD[m[2]] in set(view.hand) - {better.card}
        rng, possible = Random(1), []
        for game in islice(guesses(view, rng), 100):
            game.apply(better)
            while game.turn != view.seat:
                game.apply(greedy(game.view(game.turn), rng))
            possible.append(Move(m[2], m[3]) in game.moves())
        assert fmean(possible) > chance_in(m[4]) - 0.3
        return "follow-up"
    if m := said(rf"it is yours ({OFTEN}) after you ({MOVE}), but ({OFTEN}) after you ({MOVE})"):
        assert (move_in(m[2]), move_in(m[4]), view.stock) == (better, worse, 0)
        assert chance_in(m[1]) > chance_in(m[3])
        return "last capture"
    if m := said(rf"({MOVE}) cuts your chance of (.+) from (\d+)% to (\d+)%"):
        assert move_in(m[1]) == worse and int(m[3]) > int(m[4])
        assert m[2] in (
            "most cards",
            f"most {view.rules.scoring_suit}",
            f"2{view.rules.suit}",
            "10D",
        )
        return "stake"
    if m := said(rf"after you ({MOVE}), you go on to win (\w+) ({OFTEN}), but otherwise ({OFTEN})"):
        assert move_in(m[1]) == better and CARD[m[2]] in view.hand + view.table
        assert chance_in(m[3]) > chance_in(m[4])
        return "card"
    assert said(
        "the last capture takes the table|the rest of the round .*|no one prize of yours .*"
    ), text
    return "general"


def test_what_a_reason_says_is_true():
    forms, kinds = Counter(), Counter()
    tables = [
        (2, {}),
        (2, {"scoring_suit": "clubs"}),
        (4, {}),
        (4, {"teams": True, "must_capture": True}),
    ]
    for seed, (seats, rules) in enumerate(tables):
        for view in list(views(seed, seats, **rules))[: 40 if seats == 2 else 48]:
            for move in view.moves:
                found = judge_move(view, move, 8, NAMES[:seats])
                if not found.grade:
                    continue
                kinds[found.kind] += 1
                sentences = found.reason.removesuffix(".").split(". ")
                forms.update(check_sentence(view, found, text) for text in sentences)
    assert kinds.keys() == KINDS.keys()
    assert {"capture", "reply", "follow-up", "last capture", "card"} <= forms.keys()
    assert forms["stake"] > 0.9 * kinds.total()


@pytest.mark.parametrize(
    ("hand", "table", "played", "kind", "words"),
    [
        ("10H 5C 8D KD", "10D 5H", "KD", "missed capture", "Taking 10D with 10H wins 10D at once"),
        ("2S QH KD JC", "5S", "2S", "left open", "any 2 or 7 can take 2S, and your opponent holds"),
        ("2H QH KD JC", "JS QS", "2H", "missed capture", "at once"),
        ("10D 6H QH KD", "4C JS", "10D", "no follow-up", "your 10D takes 4C 6H at your next turn"),
    ],
)
def test_the_main_cause_is_told(hand, table, played, kind, words):
    analysis = analyse(position(hand, table), 40)
    found = explain(analysis, analysis.moves[0], parse_move(played))
    assert (found.kind, words in found.text) == (kind, True), found.text


def ending(game, seat):
    """The lead and the points of `seat` after best play."""
    if game.turn is None:
        return game.scores()[seat] - game.scores()[1 - seat], game.scores()[seat]
    return (max if game.turn == seat else min)(ending(after(game, m), seat) for m in game.moves())


def test_the_last_round_for_two_is_judged_exactly_and_its_line_can_be_played():
    lines = 0
    for view in (view for seed in range(25) for view in list(views(seed))[43:]):
        game = view.sample(Random(0))
        ends = {move: ending(after(game, move), view.seat) for move in view.moves}
        shares = {move: (lead > 0) + (lead == 0) / 2 for move, (lead, _) in ends.items()}
        for move, (lead, points) in ends.items():
            found, top = judge_move(view, move, names=NAMES[:2]), max(ends.values())
            assert (ends[found.best], found.loss) == (top, top[1] - points)
            assert (found.chance, found.chance_after) == (max(shares.values()), shares[move])
            if found.grade and view.unseen:
                held, line, *_, cost = found.reason.split(". ")
                assert held.endswith(
                    f"{NAMES[1 - view.seat]} holds {' '.join(map(str, view.unseen))}"
                )
                played = game.copy()
                for words in re.findall(MOVE, line):
                    played.apply(move_in(words))
                ours, theirs = (played.scores()[seat] for seat in (view.seat, 1 - view.seat))
                assert (played.turn, ours - theirs) == (None, lead)
                assert f"it ends {ours}-{theirs}, not" in cost
                winners = point_winners(side_counts(played.piles, view.rules))
                assert "most cards" not in cost or winners[0] != view.seat
                assert found.kind != "last capture" or played.last_capturer != view.seat
                lines += 1
    assert lines > 10


@pytest.mark.parametrize(("seats", "teams"), [(2, False), (4, False), (4, True)])
def test_hint_tutor_and_review_agree(seats, teams):
    warned = 0
    for view in list(views(5, seats, teams=teams))[1::5]:
        rows = re.findall(rf"(?m)^  ({CARDS}) +(\d+%)", advice.hint(view, ()))
        for text, shown in rows:
            found = judge_move(view, parse_move(text))
            assert (str(found.advice), percent(found.chance_after)) == (rows[0][0], shown)
            assert text != rows[0][0] or found.chance_lost == 0
        for move in view.moves:
            is_mistake = judge_move(view, move).chance_lost >= 0.07
            assert bool(advice.warning(view, move, ())) == is_mistake
            warned += is_mistake
    assert warned


def test_each_seat_plans_its_last_two_cards():
    """Greedy replies would capture at once, and miss the last capture."""
    planned = 0
    for view in (list(views(seed, 4, must_capture=True))[40] for seed in range(60)):
        lookahead = Lookahead(view, 1, Random(0))
        game = game_of(view, lookahead.guesses[0], Random(0))

        def best(game):
            """By seat, its share of the win and its points; None if a choice was not clear."""
            if game.turn is None:
                scores = game.scores()
                return [((s == max(scores)) / scores.count(max(scores)), s) for s in scores]
            ends = [best(after(game, move)) for move in game.moves()]
            if None in ends or len(game.moves()) > len(game.hands[game.turn]):
                return None
            top = max(ends, key=lambda end: end[game.turn])
            return (
                top if all(end == top for end in ends if end[game.turn] == top[game.turn]) else None
            )

        for move in view.moves:
            if exact := best(after(game, move)):
                found = lookahead.trial(move).outlook
                assert (found.chance, found.points) == exact[0]
                planned += 1
    assert planned > 20


@pytest.mark.parametrize("sides", [2, 4])
def test_the_chance_to_win_follows_from_the_chances_of_the_prizes(sides):
    rng = Random(sides)
    by_prize = []
    for may_tie in True, False, False, False:
        weights = [rng.random() for _ in range(sides)] + [0.3 * may_tie]
        by_prize.append([weight / sum(weights) for weight in weights])
    exact = 0
    for winners in product(range(sides + 1), repeat=4):
        scores = [
            sum(p for w, p in zip(winners, (2, 1, 1, 1), strict=True) if w == s)
            for s in range(sides)
        ]
        chance = prod(chances[winner] for chances, winner in zip(by_prize, winners, strict=True))
        exact += chance * (scores[1] == max(scores)) / scores.count(max(scores))
    found = outlook.from_prizes(1, *(list(chances[:-1]) for chances in by_prize))
    assert found.chance == pytest.approx(exact)


def test_a_loss_is_measured_again_before_it_counts():
    """The best of noisy values is too high, so the first measure overstates a sound move's loss."""
    first = again = 0
    for view in list(views(3))[:40]:
        analysis = analyse(view, 1)
        top, other = analysis.moves[0], analyse(view, 12).moves[0]
        if (
            gap := analysis.trial(top).outlook.chance - analysis.trial(other).outlook.chance
        ) > 0.03:
            first += gap
            again += analysis.raw_chance(top) - analysis.raw_chance(other)
    assert again < first / 2


def test_advice_for_a_forced_move_says_so():
    assert [row.reason for row in advice.advice(position("KS"), Random(0), 1)] == [
        "is your only move"
    ]


def test_a_move_outside_the_shortlist_is_judged():
    view = position("10S JH QH KH", [card for card in PACK if card.rank < 10])
    found = judge_move(view, parse_move("10S 9H AH"), effort=2)
    assert found.loss > 0 and found.chance_lost > 0


def test_each_grade_starts_at_its_stated_loss():
    losses = 0.029, 0.03, 0.069, 0.07, 0.149, 0.15
    grades = [Judgement(None, None, 0, "", None, 1, lost, None).grade for lost in losses]
    assert grades == [None, "inaccuracy", "inaccuracy", "mistake", "mistake", "blunder"]


def test_ctrl_c_stops_a_search_in_the_middle():
    view = position("7H 2S 9C KD", "3C 4D 5S", seats=4)
    lookahead = Lookahead(view, 30_000, Random(0))
    with pytest.raises(KeyboardInterrupt) as stop, ctrl_c_after(0.01):
        lookahead.trial(view.moves[0])
    assert any(str(step.path).endswith("lookahead.py") for step in stop.traceback)


def test_a_crowded_table_gets_fewer_guesses():
    numbers = [card for card in PACK if card.rank < 10]
    assert analyse(position("10S JH QH KH", numbers[:4]), 5).guesses == 15
    assert analyse(position("10S JH QH KH", numbers), 5).guesses == 1
