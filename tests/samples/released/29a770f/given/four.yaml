game: koltsina
seed: four
games: 1
seats: 4
players: [expert, medium, easy, greedy]
