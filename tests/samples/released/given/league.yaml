game: koltsina
seed: released
games: 2
players: [greedy, lucky.py, mute.py]
