"""A worker's part of `--dry-run`: it times a few games of one table."""

from collections.abc import Sequence
from statistics import median_low
from time import monotonic
from typing import NamedTuple

from cardcli.engine.game import State
from cardcli.engine.referee import Outcome
from cardcli.match.schedule import Match
from cardcli.players.bots import BotCache
from cardcli.players.game_loop import play_game
from cardcli.players.player import Delegate, Player
from cardcli.records.format import game_line

_PATIENCE = 1.0  # seconds that a bot may think in one game, before its other moves are skipped


class TrialGame(NamedTuple):
    """A TrialGame says how a game went, and how long it takes."""

    outcome: Outcome
    seconds: float
    was_hurried: bool  # so its scores mean nothing


def try_out(
    match: Match, bots: BotCache, numbers: Sequence[int], seconds: float
) -> list[TrialGame]:
    """Play some of these games, in about so many `seconds`."""
    deadline = monotonic() + seconds
    games = []
    for number in numbers:
        game = _timed_game(match, bots, number)
        games.append(game)
        # The first game also starts the bots, so a second is wanted unless they are plainly slow.
        is_slow = game.was_hurried or "timeout" in game.outcome.faults
        if monotonic() > deadline and (is_slow or len(games) > 1):
            break
    return games


def _timed_game(match: Match, bots: BotCache, number: int) -> TrialGame:
    started = monotonic()
    deal, lineup = match.seating(number)
    referee = match.referee(number, deal, lineup)
    # A bot that goes over `game_time` must be seen to, as it may then be retired.
    patience = match.restrictions.game_time or _PATIENCE
    players = [_Hurried(bot, patience) for bot in bots.seat(lineup)]
    play_game(referee, players, lambda name, fault: None)
    if match.marks:
        game_line(referee, number, deal)  # The run spends this time too.
    outcome = referee.outcome(number, deal)
    skipped = sum(player.skipped for player in players)
    return TrialGame(outcome, monotonic() - started + skipped, skipped > 0)


class _Hurried(Delegate):
    """Once a bot has proved slow, this moves for it, and counts the time that it would take."""

    def __init__(self, player: Player, patience: float) -> None:
        self.player = player
        self.patience = patience
        self.times: list[float] = []
        self.spent = 0.0
        self.skipped = 0.0

    def choose(self, state: State, seat: int) -> object:
        if self.spent > self.patience and len(self.times) > 1:
            usual = median_low(self.times)  # One slow move, such as the first, proves nothing.
            if usual * len(self.times) > self.patience / 2:
                self.skipped += usual
                return state.view(seat).moves[0]
        started = monotonic()
        answer = self.player.choose(state, seat)
        self.times.append(monotonic() - started)
        self.spent += self.times[-1]
        return answer
