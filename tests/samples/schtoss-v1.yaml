game: schtoss
seats: 4
games: 2
seed: golden
rules: {rounds: 5, pack: 32, plie: half}
croupier: random
players: [random, fails_late.py, flat]
