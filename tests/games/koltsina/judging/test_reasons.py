"""Each claim in a reason is checked here by counting, without the code that made it."""

import re
from collections import Counter
from itertools import islice
from random import Random
from statistics import fmean

import pytest

from cardcli.cards import CARD, RANK_NAMES, parse_cards
from cardcli.games.koltsina import Move, position
from cardcli.games.koltsina.judging.analysis import analyse
from cardcli.games.koltsina.judging.judgement import judge_move
from cardcli.games.koltsina.judging.reasons import KINDS, explain
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.robots import greedy
from cardcli.games.koltsina.rules import point_winners, side_counts
from tests.support.koltsina import after, guesses, views

CARDS = r"(?:10|[2-9AJQK])[SHDC](?: (?:10|[2-9AJQK])[SHDC])*"
OFTEN = r"less than 1 time in 10|about \d times? in 10|nearly always"
MOVE = rf"(?:drop(?:s|ping)? {CARDS}|tak(?:es?|ing) {CARDS} with {CARDS})"
NAMES = ["Ann", "Bo", "Cy", "Di"]


def move_in(words):
    *take, card = parse_cards(" ".join(re.findall(CARDS, words)))
    return Move(card, take)


def chance_in(words):
    return 1 if "always" in words else 0 if "less" in words else int(words.split()[1]) / 10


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
