game: koltsina
seed: 7
games: 60
players: [greedy, lucky.py, random]
