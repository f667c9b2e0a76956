game: schtoss
seed: 5
seats: 3
games: 2
croupier: random
rules: {pack: 36, plie: half, rounds: 4}
players: [flat, random]
