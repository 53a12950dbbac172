"""Break & Run, the card game that simulates professional 8-ball."""

RACE_TO = 8
LONGEST_RACE = 50
LARGEST_SEED = 2**53 - 1  # the largest whole number that a browser keeps exactly
