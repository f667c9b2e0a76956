game: koltsina
seed: grid
games: 2
rng: deal
players:
  - {strategy: keen.py, grid: {spade: [-1, 0, 2]}}
against: [greedy]
