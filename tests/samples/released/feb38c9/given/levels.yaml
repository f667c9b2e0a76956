game: koltsina
seed: levels
games: 2
players: [easy, medium]
