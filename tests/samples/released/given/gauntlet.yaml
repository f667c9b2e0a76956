game: koltsina
seed: 3
schedule: gauntlet
games: 4
rules: {teams: true}
players: [lucky.py, greedy, random]
