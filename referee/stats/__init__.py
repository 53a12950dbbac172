"""Players' statistics and earned cards, from ruled matches."""
