game: koltsina
seed: Κολτσίνα
schedule: shuffle
seats: 4
games: 8
rules: {scoring_suit: clubs, must_capture: true}
players: [greedy, lucky.py, random, random, {name: Ada L, strategy: greedy}]
