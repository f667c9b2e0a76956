"""Each claim in a reason is checked here by counting, without the code that made it."""

import re
from collections import Counter
from functools import cache
from itertools import islice, permutations
from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest

from cardcli.cards import CARD, RANK_NAMES, parse_cards
from cardcli.games.koltsina import Move, position
from cardcli.games.koltsina.judging.analysis import analyse
from cardcli.games.koltsina.judging.causes import Comparison
from cardcli.games.koltsina.judging.judgement import judge_move
from cardcli.games.koltsina.judging.reasons import KINDS, explain
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.robots import greedy
from tests.support.koltsina import after, guesses, views

CARDS = r"(?:10|[2-9AJQK])[SHDC](?: (?:10|[2-9AJQK])[SHDC])*"
OFTEN = r"hardly ever|about \d times? in 10|nearly always"
MOVE = rf"(?:drop(?:s|ping)? {CARDS}|tak(?:es?|ing) {CARDS} with {CARDS})"
NAMES = ["Ann", "Bo", "Cy", "Di"]


def move_in(words):
    *take, card = parse_cards(" ".join(re.findall(CARDS, words)))
    return Move(card, take)


def chance_in(words):
    return 1 if "always" in words else 0 if "hardly" in words else int(words.split()[1]) / 10


@cache
def takes(card, table):
    return [] if card in table else [set(move.take) for move in position([card], table).moves]


def can_take(card, table, taken):
    """Whether one of its captures has all of `taken`."""
    return any(set(taken) <= take for take in takes(card, tuple(sorted(table))))


def won_by(move):
    return {move.card, *move.take} if move.take else set()


def table_after(view, move):
    return set(view.table) ^ set(move.take or [move.card])


def largest_capture(card, table):
    return max((len(take) + 1 for take in takes(card, tuple(sorted(table))) if take), default=0)


def check_winnings(view, move, words):
    won = won_by(move)
    suit = sum(card.suit == view.rules.suit for card in won)
    if {card for card in won if card.suit == view.rules.suit} == {CARD[f"2{view.rules.suit}"]}:
        suit = 0  # The good two is named instead.
    said = re.search(rf"(\d+) {view.rules.scoring_suit[:-1]}", words)
    assert (int(words.split()[0]), int(said[1]) if said else 0) == (len(won), suit)
    assert set(re.findall(CARDS, words)) == {"10D", f"2{view.rules.suit}"} & set(map(str, won))


def is_named(card, rank):
    return rank in (str(card.rank), RANK_NAMES[card.rank])


def takes_exactly(card, table, taken):
    return set(parse_cards(taken)) in takes(card, tuple(sorted(table)))


def check_takers(view, move, words):
    """Each rank takes just the cards that are named. Returns the unseen cards of those ranks."""
    takers = set()
    for threat in words.split(" or "):
        rank, taken = re.fullmatch(rf"any (\w+) can take ({CARDS})", threat).groups()
        cards = {card for card in view.unseen if is_named(card, rank)}
        assert cards and all(takes_exactly(c, table_after(view, move), taken) for c in cards)
        takers |= cards
    return takers


def check_threat(view, move, words, who, verb, often):
    takers = check_takers(view, move, words)
    count = len(view.piles)
    steps = (1, 3) if view.rules.teams else range(1, count)
    seats = [(view.seat + step) % count for step in ([2] if who == "your partner" else steps)]
    holding = [seat for seat in seats if view.hand_sizes[seat]]
    assert (verb == "holds one") == bool(holding)
    seats = holding or seats[:1]
    assert who in ("your partner", NAMES[seats[0]] if len(seats) == 1 else "an opponent")
    games = [after(game, move) for game in islice(guesses(view, Random(1)), 150)]
    held = fmean(any(takers & set(game.hands[seat]) for seat in seats) for game in games)
    assert held == pytest.approx(chance_in(often), abs=0.2)


def check_use(view, move, card, words):
    """What a card is kept for must be possible after the move."""
    assert card in set(view.hand) - {move.card}
    if m := re.fullmatch(rf" to take ({CARDS}) later", words):
        assert takes_exactly(card, table_after(view, move), m[1])
    elif m := re.fullmatch(r" in case someone drops an? (\w+)", words):
        assert is_named(card, m[1]) and any(is_named(each, m[1]) for each in view.unseen)
    else:
        assert words == (" to take a later sum" if 2 <= card.rank <= 10 else "")


def count_winners(view, move, words):
    """Count the unseen cards that can do what the words say, after the move."""
    table = tuple(sorted(table_after(view, move)))

    def is_enough(take):
        if words == "capture":
            return bool(take)
        _, size, *noun = words.split()
        if not noun:
            return CARD[size] in take
        if noun[0].startswith("card"):
            return len(take) + 1 >= int(size)
        return sum(card.suit == view.rules.suit for card in take) >= int(size)

    return sum(any(map(is_enough, takes(card, table))) for card in view.unseen)


def check_sentence(view, found, text):
    """Returns the name of its form."""
    better, worse = found.advice, found.played
    good_cards = "10D", f"2{view.rules.suit}"
    kept = set(view.hand) - {better.card}

    def said(pattern):
        return re.fullmatch(pattern, text, re.IGNORECASE)

    def takers(cards, move=better):
        table = table_after(view, move)
        return sum(any(can_take(card, table, [each]) for each in cards) for card in view.unseen)

    def check_keeping(words):
        assert words is None or CARD[words] == worse.card != better.card

    if m := said(rf"({MOVE}) wins (.+) at once(?:, against (.+) for ({MOVE}))?"):
        assert move_in(m[1]) == better and bool(m[3]) == bool(worse.take)
        check_winnings(view, better, m[2])
        if m[3]:
            check_winnings(view, worse, m[3])
        return "capture"
    holds = "holds one|is dealt one next round"
    if m := said(rf"after you ({MOVE}), (any .+), and (.+) ({holds}) ({OFTEN})"):
        is_partner = m[3] == "your partner"
        assert move_in(m[1]) == (better if is_partner else worse)
        check_threat(view, move_in(m[1]), *m.groups()[1:])
        return "partner" if is_partner else "reply"
    if m := said(rf"after you ({MOVE}), .+ may have (\w+), and win it by taking (.+)"):
        assert move_in(m[1]) == worse and CARD[m[2]] in view.unseen and m[2] in good_cards
        assert can_take(CARD[m[2]], table_after(view, worse), parse_cards(m[3]))
        assert not largest_capture(CARD[m[2]], table_after(view, better))
        return "hidden card"
    if m := said(rf"after you ({MOVE}), your (\w+) takes ({CARDS}) at your next turn ({OFTEN})"):
        assert move_in(m[1]) == better and CARD[m[2]] in kept
        rng, possible = Random(1), []
        for game in islice(guesses(view, rng), 60):
            game.apply(better)
            while game.turn != view.seat:
                game.apply(greedy(game.view(game.turn), rng))
            possible.append(Move(m[2], m[3]) in game.moves())
        assert fmean(possible) > chance_in(m[4]) - 0.3
        return "follow-up"
    if m := said(rf"after you ({MOVE}), (any .+), in this round or a later one"):
        assert move_in(m[1]) == worse and view.stock and check_takers(view, worse, m[2])
        return "later reply"
    if m := said(rf"after you ({MOVE}), (any .+), but that is less likely: ({OFTEN})"):
        assert move_in(m[1]) == better and check_takers(view, better, m[2])
        return "other reply"
    if m := said(r"whoever has (\w+) wins it that way"):
        assert m[1] in good_cards and CARD[m[1]] in view.unseen
        assert largest_capture(CARD[m[1]], table_after(view, worse))
        assert not largest_capture(CARD[m[1]], table_after(view, better))
        return "hidden taker"
    if m := said(rf"({MOVE}) makes (\d+) (\w+) in all, which settles most \3"):
        seats = [view.seat, (view.seat + 2) % 4] if view.rules.teams else [view.seat]
        pile = [card for seat in seats for card in view.piles[seat]]
        high, low = (
            sum(m[3] == "cards" or card.suit == view.rules.suit for card in [*pile, *won_by(move)])
            for move in (better, worse)
        )
        assert move_in(m[1]) == better and int(m[2]) == high
        assert high >= (27 if m[3] == "cards" else 7) > low
        return "settled"
    if m := said(rf"({MOVE}) leaves (\w+) nothing to take"):
        assert (move_in(m[1]), CARD[m[2]]) == (worse, better.card)
        assert not largest_capture(better.card, table_after(view, worse))
        return "spoilt"
    if m := said(rf"({MOVE}) cannot wait: (\d+) .+, and (?:none|only (\d+)) can spoil ({MOVE})"):
        assert (move_in(m[1]), move_in(m[4])) == (better, worse)
        assert takers(better.take, worse) == int(m[2]) > int(m[3] or 0) == takers(worse.take)
        return "urgent"
    if m := said(r"the last capture takes the table(?:, where (.+) may be left)?"):
        gone = won_by(better).union(*view.piles)
        for name in re.findall(CARDS, m[1] or ""):
            assert name in good_cards and CARD[name] not in gone
        return "last table"
    if m := said(
        rf"it is (yours|your team's) ({OFTEN}) "
        rf"(?:if you keep (\w+)(.*)|after you {MOVE}), but ({OFTEN}) after you ({MOVE})"
    ):
        assert (move_in(m[6]), view.stock, m[1] != "yours") == (worse, 0, view.rules.teams)
        assert chance_in(m[2]) > chance_in(m[5])
        check_keeping(m[3])
        if m[3]:
            check_use(view, better, worse.card, m[4])
        return "last capture"
    if m := said(rf"({MOVE}) cuts your chance (.+)"):
        falls = re.findall(r"of (.+?) from (\d+)% to (\d+)%", m[2])
        prizes = ["most cards", f"most {view.rules.scoring_suit}", *good_cards]
        losses = []
        for name, high, low in falls:
            prizes.remove(name)
            assert int(high) > int(low) and (high == "100" or name not in map(str, won_by(better)))
            losses.append((int(high) - int(low)) * (2 if name == "most cards" else 1))
        assert move_in(m[1]) == worse and losses[0] >= max(losses) - 3
        return "stake"
    if m := said(
        rf"(\w+) is worth keeping(.*): you.* wins? \1 .+ ({OFTEN}) if you keep it, but ({OFTEN}) .+"
    ):
        assert Move(m[1]) == worse and chance_in(m[3]) > chance_in(m[4])
        ranks = Counter(card.rank for card in view.unseen)
        assert "match" not in m[2] or ranks[worse.card.rank] > ranks[better.card.rank]
        assert "sums" not in m[2] or better.card.rank < worse.card.rank <= 10
        assert "only" not in m[2] or better.card.rank > 10
        if "later" in m[2]:
            check_use(view, better, worse.card, m[2].replace(", as it can", " to"))
        return "kept card"
    if m := said(rf"({MOVE}) keeps (\w+)(?: in hand, .+|, which can take (\w+) later)"):
        check_keeping(m[2])
        assert (m[3] or m[2]) in good_cards
        if m[3]:
            assert CARD[m[3]] in table_after(view, better)
            assert can_take(worse.card, [CARD[m[3]]], [CARD[m[3]]])
        return "kept for a good card"
    if m := said(rf"({MOVE}) keeps (\w+)(.*)"):
        check_keeping(m[2])
        check_use(view, better, worse.card, m[3])
        return "kept"
    if m := said(rf"({CARDS}) can wait: you hold (\w+), and (?:no|only (\d+)) unseen .+"):
        cards = parse_cards(m[1])
        assert set(cards) <= set(worse.take) and CARD[m[2]] in kept
        assert can_take(CARD[m[2]], table_after(view, better), cards)
        assert takers(cards) == int(m[3] or 0)
        return "wait"
    if m := said(r"(\w+) can wait: you keep it(.*)"):
        assert m[1] in good_cards
        check_keeping(m[1])
        check_use(view, better, worse.card, m[2])
        return "good card waits"
    if m := said(rf"so take ({CARDS}) first, and you may get both"):
        assert set(parse_cards(m[1])) == set(better.take)
        assert worse.card in kept and set(worse.take) <= table_after(view, better)
        return "both"
    if m := said(r"so get rid of (\w+) first(.*)"):
        assert Move(m[1]) == better and worse.take and not ("last" in m[2] and view.stock)
        return "spare card"
    if m := said(r"(\w+) is safe to drop: no unseen card can take it( for now)?"):
        assert Move(m[1]) == better and not takers([better.card])
        assert bool(m[2]) == (better.card.rank <= 10)
        return "safe"
    if m := said(r"(\w+) is a good card to drop: you hold (\w+), which can take it back"):
        assert Move(m[1]) == better and CARD[m[2]] in kept and m[1][:-1] == m[2][:-1]
        return "twin"
    if m := said(rf"({MOVE}) leaves ({CARDS}) for your (\w+) to take"):
        card = CARD[m[3]]
        assert card in kept and takes_exactly(card, table_after(view, better), m[2])
        assert not takes_exactly(card, table_after(view, worse), m[2])
        return "own card"
    if m := said(rf"after you {MOVE}, your (\w+) can take (\w+) if someone drops an? (\w+)"):
        part = next(card for card in view.unseen if is_named(card, m[3]))
        assert m[1] in good_cards and CARD[m[1]] in kept
        assert can_take(CARD[m[1]], {part, *table_after(view, better)}, [part, CARD[m[2]]])
        assert CARD[m[2]] not in table_after(view, worse)
        return "part of a sum"
    if m := said(rf".+, your (\w+) can take ({CARDS}) if someone drops (\w+), but no card .+"):
        good = CARD[m[3]]
        assert m[3] in good_cards and good in view.unseen and good in parse_cards(m[2])
        assert CARD[m[1]] in kept
        assert takes_exactly(CARD[m[1]], {good, *table_after(view, better)}, m[2])
        for card in set(view.hand) - {worse.card}:
            assert not can_take(card, {good, *table_after(view, worse)}, [good])
        return "dropped card"
    if m := said(rf"({MOVE}) lets (\d+) unseen cards? (.+), against (\w+) after you ({MOVE})"):
        many, few = (count_winners(view, move, m[3]) for move in (worse, better))
        assert (move_in(m[1]), move_in(m[5])) == (worse, better) and many > few
        assert (m[2], m[4]) == (str(many), str(few or "none"))
        return "risk"
    if m := said(r"(\w+) is at risk .+ your (\w+) can take it back|that .+ keeping (\w+) in hand"):
        assert Move(m[1] or m[3]) == better and str(better.card) in good_cards
        assert takers([better.card])
        own = [
            str(card) for card in kept if can_take(card, table_after(view, better), [better.card])
        ]
        assert m[2] in own if m[2] else not own
        return "risked"
    if said("a late capture may be the last, which takes the table"):
        assert not view.stock
        return "late capture"
    if m := said(r".+ your chance of (\w+) is still \d+%|that counts .+ winning (\w+) at once"):
        assert CARD[m[1] or m[2]] in won_by(worse) - won_by(better)
        return "given up"
    assert said(rf"after you {MOVE}, one opponent more often .+|the difference is small"), text
    return "general"


def check_reason(view, found):
    """Returns the forms of its sentences."""
    for name in "10D", f"2{view.rules.suit}":
        if CARD[name] in won_by(found.advice) ^ won_by(found.played):
            assert name in re.sub(MOVE, "", found.reason, flags=re.IGNORECASE), found.reason
    sentences = found.reason.removesuffix(".").split(". ")
    forms = [check_sentence(view, found, text) for text in sentences]
    assert len(forms) <= 9
    assert "capture" in forms or found.played.take or not found.advice.take
    return forms


@pytest.mark.slow
def test_what_a_reason_says_is_true():
    forms, kinds = Counter(), Counter()
    tables = [
        (2, {}),
        (2, {"scoring_suit": "clubs"}),
        (4, {}),
        (4, {"teams": True, "must_capture": True}),
        (4, {"teams": True}),
    ]
    for seed, (seats, rules) in enumerate(tables):
        for view in list(views(seed, seats, **rules))[: 40 if seats == 2 else 48]:
            for move in view.moves:
                found = judge_move(view, move, 8, NAMES[:seats])
                if found.kind:
                    kinds[found.kind] += 1
                    forms.update(check_reason(view, found))
    assert kinds.keys() == KINDS.keys()
    assert {"capture", "reply", "follow-up", "last capture", "kept card", "risk"} <= forms.keys()
    assert forms["stake"] > 0.9 * kinds.total()


def reason_for(view, better, worse):
    better, worse = parse_move(better), parse_move(worse)
    kind, text = explain(analyse(view, 40), better, worse, NAMES[: len(view.piles)])
    check_reason(view, SimpleNamespace(advice=better, played=worse, reason=text))
    return kind, text


@pytest.mark.parametrize(
    ("hand", "table", "better", "worse", "kind", "words"),
    [
        ("10H 5C 8D KD", "10D 5H", "10H 10D", "KD", "missed capture", "(including 10D) at once"),
        ("2S QH KD JC", "5S", "KD", "2S", "left open", "any 2 can take 2S or any 7 can take 2S 5S"),
        ("7D JC KD KH", "7H AC 6S", "7D AC 6S", "7D 7H", "missed capture", "against 2 cards for"),
        ("10D 6H QH KD", "4C JS", "6H", "10D", "no follow-up", "your 10D takes 4C 6H at your next"),
        ("KS KH KD 5C", "KC 5D", "5C 5D", "KH KC", None, "KC can wait: you hold KH"),
        ("AS 2S 3C", "9C 9D 7H 4D AC", "AS", "AS AC", "no follow-up", "2S"),
        ("KS KH KD KC", "5D", "KS", "KH", None, "KS is safe to drop"),
        ("10H 9C JD QD", "10D 9S", "9C 9S", "10H 10D", None, "10D can wait: you hold 10H"),
        ("10D 9C JD QD", "10H 9S", "9C 9S", "10D 10H", None, "you keep it to take 10H later"),
        ("5D 6D", "9H 4C QC", "5D", "6D", "left open", "Whoever has 10D wins it that way"),
        ("2S 3S 4C", "KH AD", "2S", "4C", None, "2S is at risk on the table, but your 3S can"),
        ("9D 10D", "8H 10C AC", "9D 8H AC", "10D", None, "any 10 can take 10D"),
    ],
)
def test_the_main_cause_is_told(hand, table, better, worse, kind, words):
    found, text = reason_for(position(hand, table), better, worse)
    assert words in text and kind in (found, None), text


@pytest.mark.parametrize(
    ("hand", "table", "better", "worse", "words"),
    [
        ("KS KH 10C", "KC 10H", "10C 10H", "KS KC", "KC can wait: you hold KS, and only 1 unseen"),
        ("KS 10C", "KC 10H", "10C 10H", "KS KC", ""),
        ("QS QH 10H", "9D", "QS", "10H", "QS is a good card to drop: you hold QH"),
        ("QS QH 10H", "9D", "10H", "QS", ""),
        ("6S KS", "3H 3D KC", "6S 3H 3D", "KS KC", "taking 3H 3D with 6S cannot wait: 5 unseen"),
        ("6S KS", "3H 3D KC", "KS KC", "6S 3H 3D", ""),
    ],
)
def test_a_plain_lesson_is_told_only_where_it_holds(hand, table, better, worse, words):
    view, better, worse = position(hand, table), parse_move(better), parse_move(worse)
    lesson = Comparison(analyse(view, 1), better, worse, ()).lesson()
    assert lesson.startswith(words) and bool(lesson) == bool(words), lesson
    for text in lesson.splitlines():
        check_sentence(view, SimpleNamespace(advice=better, played=worse), text)


@pytest.mark.parametrize("name", ["Bo Jr.", "j. smith", ". . ."])
def test_a_full_stop_in_a_name_ends_no_sentence(name):
    analysis = analyse(position("2S QH KD JC", "5S"), 2)
    text = explain(analysis, parse_move("KD"), parse_move("2S"), [name, name]).text
    assert f", and {name} holds one " in text


def test_the_seventh_spade_is_told_and_the_sixth_is_not():
    for pile, is_told in ("3S 4S 5S 6S 7S 8S", True), ("3S 4S 5S 6S 7S 8H", False):
        view = position("AS 3H 4H 10D", "AC 9C 10C KD", [pile, "JH JD"])
        _, text = reason_for(view, "AS AC", "10D AC 9C")
        assert ("makes 7 spades in all, which settles most spades" in text) == is_told, text
        assert "leaves AS nothing to take" in text or not is_told


@pytest.mark.parametrize(
    ("hand", "table", "better", "worse"),
    [("7S 8D QD", "5D 8H 3H", "8D 8H", "8D 3H 5D"), ("7S 5D", "KH", "5D", "7S")],
)
def test_a_sum_that_is_ready_for_the_good_two_is_named(hand, table, better, worse):
    view, better, worse = position(hand, table), parse_move(better), parse_move(worse)
    moves = Comparison(analyse(view, 1), better, worse, ())
    text = moves.dropped_card(1 << CARD["2S"]).text
    assert "your 7S can take 2S 5D if someone drops 2S" in text
    check_sentence(view, SimpleNamespace(advice=better, played=worse), text)
    assert not Comparison(analyse(view, 1), worse, better, ()).dropped_card(1 << CARD["2S"])


def test_a_good_card_is_told_when_there_is_no_room_for_causes(monkeypatch):
    monkeypatch.setattr("cardcli.games.koltsina.judging.reasons._MOST_CAUSES", 0)
    analysis = analyse(position("10H KD", "10D 5H"), 2)
    text = explain(analysis, parse_move("10H 10D"), parse_move("KD")).text
    assert "(including 10D) at once" in text


def test_a_solved_reason_tells_what_the_opponent_gets():
    reasons = (
        judge_move(view, move).reason
        for seed in range(25)
        for view in list(views(seed))[45:]
        for move in view.moves
    )
    assert any("your opponent gets" in reason for reason in reasons)


def test_a_partner_is_not_an_opponent():
    partners = 0
    for view in (view for seed in range(4) for view in list(views(seed, 4, teams=True))[36:44]):
        analysis = analyse(view, 1)
        for better, worse in permutations(view.moves[:4], 2):
            moves = Comparison(analysis, better, worse, NAMES)
            found = SimpleNamespace(advice=better, played=worse)
            cause = moves.partner(moves.pack)
            if cause and partners < 5:
                partners += check_sentence(view, found, cause.text) == "partner"
            cause = moves.reply(moves.pack)
            assert not cause or NAMES[(view.seat + 2) % 4] not in cause.text
    assert partners == 5


def ending(game, seat):
    """The lead and the points of `seat` after best play."""
    if game.turn is None:
        return game.scores()[seat] - game.scores()[1 - seat], game.scores()[seat]
    return (max if game.turn == seat else min)(ending(after(game, m), seat) for m in game.moves())


def best_lines(game, seat):
    """Yield each finished game that best play can reach."""
    if game.turn is None:
        yield game
    for move in game.moves():
        if ending(after(game, move), seat)[0] == ending(game, seat)[0]:
            yield from best_lines(after(game, move), seat)


def check_gains(game, seat, winner, words):
    """Some line of best play must have all the captures that are named."""
    named = {(winner, move_in(each)) for each in re.findall(rf"{CARDS} with {CARDS}", words)}
    rest = re.search(r"\((.+)\) for the last capture", words)
    left = set(parse_cards(rest[1])) if rest else set()
    assert any(
        named <= set(end.log)
        and left <= set(end.piles[winner])
        and (not left or end.last_capturer == winner)
        for end in best_lines(game, seat)
    )


def test_the_last_round_for_two_is_judged_exactly_and_its_line_can_be_played():
    lines = 0
    for view in (view for seed in range(25) for view in list(views(seed))[43:]):
        game, seat = view.sample(Random(0)), view.seat
        ends = {move: ending(after(game, move), seat) for move in view.moves}
        shares = {move: (lead > 0) + (lead == 0) / 2 for move, (lead, _) in ends.items()}
        for move, (lead, points) in ends.items():
            found, top = judge_move(view, move, names=NAMES[:2]), max(ends.values())
            assert (ends[found.best], found.loss) == (top, top[1] - points)
            assert (found.chance, found.chance_after) == (max(shares.values()), shares[move])
            if found.kind and view.unseen:
                held = " ".join(map(str, view.unseen))
                assert f"{NAMES[1 - seat]} holds {held}." in found.reason
                score = f"ends {points}-{points - lead}, not {top[1]}-{top[1] - top[0]}."
                assert found.reason.endswith(score)
                gains = re.findall(rf"After you ({MOVE}), (\w+) gets? ([^.]+)", found.reason)
                assert gains or "at once" in found.reason
                for first, who, words in gains:
                    assert move_in(first) == (found.advice if who == "you" else move)
                    winner = seat if who == "you" else NAMES.index(who)
                    check_gains(after(game, move_in(first)), seat, winner, words)
                lines += 1
    assert lines > 10
