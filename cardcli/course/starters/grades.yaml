# With `marks`, hand-ins play in the sandbox. No seed is given, so that nobody can guess the cards.
# If you change the rules or the limits, change them in kit/practice.yaml and kit/README.md too.
name: $title bots
game: $game
games: 2400       # gives a grade to within 5 points; `match --dry-run` tells the time
players: [class/*/]
against: [$filler]
move_time: 1s
game_time: 3s     # for all of a bot's moves in a game; in the sandbox, for its loading too
max_faults: 25%   # past this share of its games, a bot forfeits the rest
# No points at a margin of `from` or less, all at `to` or more, and a straight line between.
marks:
  - {against: $filler, from: -0.5, to: 1.7, points: 100}
