# A small class. docs/leagues.md goes through it from hand-in to grade.
name: Week 1
game: koltsina
games: 40
max_faults: 5
players: [class/*/]
