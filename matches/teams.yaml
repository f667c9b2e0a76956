# Each entry plays both seats of a side.
name: Teams
game: koltsina
seats: 4
games: 40
seed: 7
rules: {teams: true}
players:
  - ../strategies/counter.py
  - ../strategies/spades.py
  - greedy
