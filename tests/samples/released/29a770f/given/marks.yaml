name: Autumn
game: koltsina
seed: marks
games: 4
rng: deal
sandbox: false
max_faults: 50%
players: [class/*/]
against: [random, greedy]
marks:
  - {against: random, from: 0, to: 5, points: 60}
  - {against: greedy, from: -3, to: 1, points: 40}
