# Four at one table, each for themselves, with clubs scoring as is usual in Greece.
name: Four seats
game: koltsina
seats: 4
games: 96
seed: 7
rules: {scoring_suit: clubs}
players:
  - ../strategies/counter.py
  - {name: clubber, strategy: ../strategies/spades.py, params: {suit_bonus: 2}}
  - greedy
  - random
