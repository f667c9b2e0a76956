"""Judging a move: the chance to win after it, and why. `cardcli/coach/` shows this to people.

A move is judged by what its player could see, with a fixed seed, so a position has one answer.

1. `lookahead` plays up to ten moves out to the round's end, against the same guesses at the hidden
   hands. Replies are greedy. In the last round of four, each seat plans its part of the last eight
   turns, or the last ten after its first turn. The last round of two is solved, unless too crowded.
2. `outlook` turns the chances of the four prizes into the chance to win.
3. `analysis` measures a loss that could count again, on three times as many fresh guesses. It then
   applies a fitted correction, for opponents who reply better than greedily.
4. `judgement` gives the grade, and `reasons` puts the `causes` into words.
"""
