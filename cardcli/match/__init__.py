"""From a match file to played games: the schedule, workers and clusters."""
