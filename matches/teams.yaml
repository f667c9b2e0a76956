# Each entry plays both seats of a side. The first meets each of the others.
name: Teams
game: koltsina
seats: 4
games: 20
seed: 7
schedule: gauntlet
rules: {teams: true}
players:
  - ../strategies/counter.py
  - ../strategies/spades.py
  - greedy
