game: koltsina
seed: class
games: 2
max_faults: 3
players: [class/*/, late/*/]
against: [greedy, random]
