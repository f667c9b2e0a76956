# Each student meets the same three references, on the same deals.
name: Grades
game: koltsina
games: 40
seed: 7
max_faults: 5
sandbox: false  # these hand-ins are ours
players: [class/*/]
against: [random, greedy, ../../strategies/counter.py]
