"""The game loop: ask the player whose turn it is, and give the answer to the referee."""

from collections.abc import Callable, Sequence

from cardcli.engine.referee import Referee
from cardcli.errors import Fault
from cardcli.players.player import Player

STOP = object()  # an answer that leaves the game unfinished


def play_game(
    referee: Referee, players: Sequence[Player], on_fault: Callable[[str, Fault], None]
) -> bool:
    """Play until the game is over, and say whether it is. `on_fault` is given a player's name."""
    state = referee.state
    stand_ins = referee.stand_ins
    move = referee.move
    for place, player in enumerate(players):
        player.start(place, len(players), referee.seeds[place])
    while (seat := state.turn) is not None:
        if seat in stand_ins:
            move(referee.stand_in_move(seat))
            continue
        try:
            answer = players[seat].choose(state, seat)
            if answer is STOP:
                return False
            move(answer)
        except Fault as fault:
            referee.forfeit(seat, fault.kind, fault.recorded)
            players[seat].close()
            on_fault(referee.names[seat], fault)
    scores = referee.scores()
    for player in players:
        player.end(scores)
    return True
