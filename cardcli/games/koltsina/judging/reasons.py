"""Why one move is better than another: its largest causes, and the prizes that are at stake."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from cardcli.cards import spell
from cardcli.games.koltsina.core.board import PRIZES, as_set
from cardcli.games.koltsina.core.card_sets import cards_in
from cardcli.games.koltsina.expert.solver import solve
from cardcli.games.koltsina.judging.analysis import Analysis
from cardcli.games.koltsina.judging.causes import Comparison
from cardcli.games.koltsina.judging.phrases import after, doing, opponent, prize_names
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import POINTS, point_winners, side_counts
from cardcli.games.koltsina.state import State, View
from cardcli.wording import listed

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
_CAUSES = [
    (MISSED, Comparison.capture),
    (LEFT_OPEN, Comparison.reply),
    (LEFT_OPEN, Comparison.hidden_card),
    (NO_FOLLOW_UP, Comparison.follow_up),
    (NO_FOLLOW_UP, Comparison.own_card),
    (NO_FOLLOW_UP, Comparison.dropped_card),
    (NO_FOLLOW_UP, Comparison.partner),
    (LAST_CAPTURE, Comparison.last_capture),
    (ORDER, Comparison.kept_card),
]
_MOST_CAUSES = 2
_GOOD_CARDS = 2, 3  # the places of the good two and the good ten among the prizes


class Reason(NamedTuple):
    """One of the KINDS, and some sentences."""

    kind: str
    text: str


def explain(analysis: Analysis, better: Move, worse: Move, names: Sequence[str] = ()) -> Reason:
    """Say why one move is better than another. `names` are by seat."""
    if analysis.solved:
        kind, sentences = _by_best_play(analysis.view, better, worse, names)
    else:
        kind, sentences = _by_chances(Comparison(analysis, better, worse, names))
    # Two causes may share a sentence. Each has its own line, since a name may have a full stop.
    single = dict.fromkeys(each for text in sentences for each in text.split("\n") if each)
    return Reason(kind, " ".join(f"{each[0].upper()}{each[1:]}." for each in single))


def _by_chances(moves: Comparison) -> tuple[str, list[str]]:
    """Give the reason while some cards are hidden."""
    prizes = PRIZES[moves.view.rules.scoring_suit]
    chances = list(zip(moves.good.outlook.prizes, moves.bad.outlook.prizes, strict=True))
    places = _at_stake(moves, [high - low for high, low in chances])
    by_prize = {place: _causes(moves, prizes[place]) for place in places or [0, 1]}
    # Each prize has its largest cause told, before any has a second.
    found = [causes[0] for causes in by_prize.values() if causes]
    found += next(iter(by_prize.values()))[1:]
    # It is always told who can take a good card that is dropped.
    dropped = as_set([moves.worse.card]) & moves.good_cards
    threat = moves.reply(dropped) if dropped and not moves.worse.take else None
    if threat:
        place = 0 if not found or found[0].kind == LEFT_OPEN else 1
        found.insert(place, Reason(LEFT_OPEN, threat.text))
    told = _one_of_each_kind(found)[:_MOST_CAUSES]
    # So is a good card won at once, or a capture in place of a drop. A larger one needs room.
    capture = moves.capture(prizes[2]) or moves.capture(prizes[3])
    if len(told) < _MOST_CAUSES or not moves.worse.take:
        capture = capture or moves.capture(prizes[0])
    if capture:
        told = _one_of_each_kind([*told, Reason(MISSED, capture.text)])
    kinds = [reason.kind for reason in told]
    sentences = [reason.text for reason in told]
    is_plain = MISSED in kinds or (NO_FOLLOW_UP in kinds and not moves.worse.take)
    if len(told) < _MOST_CAUSES and not is_plain:
        sentences.append(moves.lesson())
    elif kinds == [MISSED]:
        sentences.append(moves.urgency())
    if not any(sentences):
        sentences.append(moves.plain_difference() or "the difference is small")
    sentences.append(moves.risked())
    sentences += [*_given_up(moves, chances, ". ".join(sentences)), _stake(moves, places, chances)]
    return next(iter(kinds), ORDER), sentences


def _one_of_each_kind(reasons: list[Reason]) -> list[Reason]:
    first: dict[str, Reason] = {}
    for reason in reasons:
        first.setdefault(reason.kind, reason)
    return list(first.values())


def _at_stake(moves: Comparison, gaps: list[float]) -> list[int]:
    """Return the places of the prizes that are worth telling of, the most points first."""
    names = prize_names(moves.view)
    played = [str(card) for card in (*moves.better._won, moves.worse.card)]
    losses = [gap * points for gap, points in zip(gaps, POINTS, strict=True)]
    places = sorted(range(len(losses)), key=lambda place: -losses[place])
    places = [place for place in places if gaps[place] >= 0.01]
    told = places[:1]
    for place in places[1:]:
        is_close = len(told) == 1 and losses[place] >= losses[told[0]] / 2
        is_good_card = place in _GOOD_CARDS and (gaps[place] >= 0.08 or names[place] in played)
        if is_close or is_good_card:
            told.append(place)
    return told


def _causes(moves: Comparison, prize: int) -> list[Reason]:
    """Return the ways in which a prize is lost, the largest first, without the small ones."""
    found = []
    for kind, find in _CAUSES:
        cause = find(moves, prize)
        if cause:
            found.append((cause.weight, Reason(kind, cause.text)))
    found.sort(reverse=True)
    return [reason for weight, reason in found if weight > found[0][0] / 3]


def _stake(moves: Comparison, places: list[int], chances: list[tuple[float, float]]) -> str:
    if not places:
        if moves.good.outlook.chance - moves.bad.outlook.chance < 0.02:
            return ""
        return f"{after(moves.worse)}, one opponent more often gets enough points to beat you"
    names = prize_names(moves.view)
    falls = []
    for place in places:
        high, low = chances[place]
        falls.append(f"of {names[place]} from {high:.0%} to {low:.0%}")
    return f"{doing(moves.worse)} cuts your chance {listed(falls)}"


def _given_up(moves: Comparison, chances: list[tuple[float, float]], told: str) -> list[str]:
    """Speak of each good card that only the worse move wins at once."""
    cards = {str(card): card for card in moves.worse._won if card not in moves.better._won}
    sentences = []
    for name, (chance, _) in zip(prize_names(moves.view), chances, strict=True):
        if name in cards and chance >= 0.5:
            if f"can wait: you hold {moves.worse.card}," not in told:
                sentences.append(moves.put_off(cards[name]))
            sentences.append(f"if you wait, your chance of {name} is still {chance:.0%}")
        elif name in cards:
            sentences.append(f"that counts for more here than winning {name} at once")
    return sentences


def _played_out(view: View, move: Move) -> State:
    """Return the finished game, after this move and then best play by both."""
    game = view.sample(Random(0))
    game.apply(move)
    while game.turn is not None:
        endings = solve(game.view(game.turn))
        game.apply(max(endings, key=endings.__getitem__, default=game.moves()[-1]))
    return game


def _by_best_play(
    view: View, better: Move, worse: Move, names: Sequence[str]
) -> tuple[str, list[str]]:
    """Give the reason in the last round of two, where the unseen cards are the other hand."""
    seat, other = view.seat, 1 - view.seat
    rival = opponent(view, [other], names)
    good, bad = _played_out(view, better), _played_out(view, worse)
    high, low = (f"{game.scores()[seat]}-{game.scores()[other]}" for game in (good, bad))
    before, now = (point_winners(side_counts(game.piles, view.rules)) for game in (good, bad))
    lost = [p for p in range(4) if before[p] != now[p] and (before[p] == seat or now[p] == other)]
    prizes = PRIZES[view.rules.scoring_suit]
    at_once = as_set(better._won) & ~as_set(worse._won)
    at_stake = 0
    for place in lost:
        at_stake |= prizes[place]
    # These cards decide it: they are yours after the better move, and not after the worse.
    deciding = at_stake & as_set(good.piles[seat]) & ~as_set(bad.piles[seat])
    sentences = []
    if at_once & (deciding | prizes[2] | prizes[3]):
        sentences.append(f"{doing(better)} wins {spell(cards_in(at_once))} at once")
    if not lost:
        return ORDER, [*sentences, f"with best play it ends {low} either way"]

    if view.unseen:
        sentences.append(f"nothing is hidden now: {rival} holds {spell(view.unseen)}")
    yours = _gains(view, good, seat, deciding)
    theirs = _gains(view, bad, other, deciding)
    if yours:
        sentences.append(f"{after(better)}, you get {listed(yours)}")
    if theirs:
        sentences.append(f"{after(worse)}, {rival} gets {listed(theirs)}")
    labels = prize_names(view)
    cost = f"costs you {listed([labels[place] for place in lost])}"
    gained = [labels[place] for place in range(4) if now[place] == seat != before[place]]
    if gained:
        cost = f"gets you {listed(gained)}, but {cost}"
    sentences.append(f"{doing(worse)} {cost}: with best play it ends {low}, not {high}")
    return _kind_of_ending(view, good, bad, at_stake), sentences


def _kind_of_ending(view: View, good: State, bad: State, at_stake: int) -> str:
    turn = len(view.history)
    ours = [as_set(move._won) & at_stake for _, move in good.log[turn:]]
    theirs = [as_set(move._won) & at_stake for _, move in bad.log[turn:]]
    if good.last_capturer == view.seat != bad.last_capturer:
        return LAST_CAPTURE
    if ours[0].bit_count() > theirs[0].bit_count():
        return MISSED
    return LEFT_OPEN if any(theirs[1:2]) else ORDER


def _gains(view: View, game: State, seat: int, cards: int) -> list[str]:
    """Say how a seat wins any of these cards, after the first move of a game played out."""
    gains = []
    for by, move in game.log[len(view.history) + 1 :]:
        if by == seat and as_set(move._won) & cards:
            gains.append(f"{spell(move.take)} with {move.card}")
    captured = as_set([card for _, move in game.log for card in move._won])
    left = as_set(game.piles[seat]) & ~captured & ~as_set(view.piles[seat])
    if left & cards:
        gains.append(f"the rest of the table ({spell(cards_in(left))}) for the last capture")
    return gains
