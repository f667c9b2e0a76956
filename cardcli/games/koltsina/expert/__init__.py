"""`expert`, the strong robot. It keeps no memory, so the same view and seed give the same move.

1. `inference` guesses the hidden hands. A player probably lacks a card that would have given them a
   better capture earlier in the round, but no card is impossible.
2. `search` tries up to ten moves against the same guesses, and drops the worse half at each stage.
   It plans its own next move too. All other moves to the round's end are greedy.
3. `evaluation` values the result, by weights that benchmarks/fit_expert.py fits. With two sides it
   plays for the chance to win, and with four for points.
4. `solver` plays the last round of two perfectly, unless the table is too crowded.

The work is limited by counting steps, never by the clock.
"""
