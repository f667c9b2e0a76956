"""A game of Schtoss in words: the table, and the pairs as they are turned up."""

from cardcli.engine.game import Display, Names, Question
from cardcli.games.schtoss import typed_moves
from cardcli.games.schtoss.moves import parse_move
from cardcli.games.schtoss.rules import settlement
from cardcli.games.schtoss.state import State
from cardcli.games.schtoss.view import View


class SchtossDisplay(Display):
    """Shows one game of Schtoss to people, and reads their moves."""

    def __init__(self, state: State, names: Names) -> None:
        self.state = state
        self.names = names

    def table(self, seat: int | None) -> str:
        state = self.state
        heading = f" Round {state.round} of {state.rules.rounds} " if state.rules.rounds > 1 else ""
        lines = [heading.center(self.width, "-")]
        width = max(map(len, self.names))
        for place, name in enumerate(self.names):
            line = f"  {name:{width}}  {'purse' if place else 'bank '} {state.purses[place]:>9,}"
            if place in state.gone:
                line += "  has left"
            elif state.stakes[place]:
                card = state.cards[place] if place == seat else "a card face down"
                line += f"  stakes {state.stakes[place]:,} on {card}"
            lines.append(line)
        return "\n".join(lines)

    def round_ended(self) -> bool:
        return self.state.log[-1][1].action == "cut"

    def last_move(self) -> str:
        seat, move = self.state.log[-1]
        name = self.names[seat]
        if move.action == "stake":
            return f"{name} staked {move.amount:,} on a card laid face down."
        if move.action == "cut":
            return "\n".join([f"{name} cut at {move.amount}.", *self._pairs()])
        did = {
            "leave": "left the table",
            "accept": "accepted the stake",
            "refuse": "refused the stake",
        }
        return f"{name} {did[move.action]}."

    def _pairs(self) -> list[str]:
        state = self.state
        names = self.names
        bets = [bet for bet in state.bets if bet.round == state.bets[-1].round]
        settlements = [settlement(state.shown, bet.card.rank, state.rules) for bet in bets]
        lines = ["  bank  punters"]
        for pair in range(max(settlements).pair + 1):
            settled = [
                f"{names[bet.seat]}: {bet.card} {how}, {bet.net:+,}"
                for bet, (when, how) in zip(bets, settlements, strict=True)
                if when == pair
            ]
            cards = f"  {state.shown[2 * pair]:>4}  {state.shown[2 * pair + 1]:7}  "
            if not pair:  # the punters' cards are turned up only after the first pair (S7)
                turned = [f"  {names[bet.seat]} turned up {bet.card}." for bet in bets]
                lines += [cards.rstrip(), *turned, *(" " * len(cards) + each for each in settled)]
                continue
            lines.append((cards + ("\n" + " " * len(cards)).join(settled)).rstrip())
        return lines

    def result(self) -> str:
        state = self.state
        return "\n".join(
            f"{name} {'won' if net >= 0 else 'lost'} {abs(net):,}, ending with {purse:,}."
            for name, net, purse in zip(self.names, state.scores(), state.purses, strict=True)
        )

    @property
    def _view(self) -> View:
        return self.state.view(self.state.turn or 0)

    def _choices(self) -> str:
        view = self._view
        if view.phase == "cut":
            return f"cut 1 to cut {view.rules.pack - 1}"
        if view.asking is not None:
            return f"accept or refuse the stake of {view.stakes[view.asking]:,}"
        return f"a card and {view.min_stake:,} to {view.max_stake:,} chips, or leave"

    def question(self) -> str:
        return f"Your move [{self._choices()}]"

    def other_moves(self) -> str:
        return f"You can type {self._choices()}."

    def read(self, line: str, about: str) -> str | Question:
        state = self.state
        own = [parse_move(text, state.rules.min_stake) for text in self.earlier_moves]
        own += [move for seat, move in state.log if seat == state.turn]
        last_stake = next((move for move in reversed(own) if move.action == "stake"), None)
        answer = typed_moves.read(self._view, line, about, last_stake)
        return answer if isinstance(answer, Question) else str(answer)
