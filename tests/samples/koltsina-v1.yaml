game: koltsina
seats: 4
games: 4
seed: golden
rules: {scoring_suit: clubs}
players: [greedy, random, {name: Ελένη, strategy: fails_late.py}]
