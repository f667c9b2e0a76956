# A small class, in which everybody meets everybody.
name: Week 1
game: koltsina
games: 40
max_faults: 5
sandbox: false  # these hand-ins are ours
players: [class/*/]
