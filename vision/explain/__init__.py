"""Hindsight: turns the recording of one burst of activity into paths, events and doubts."""
