"""Frames in, shots out. Knows no game's rules. Internal."""
