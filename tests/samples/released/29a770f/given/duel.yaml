game: koltsina
seed: duel
games: 2
players: [expert, random]
