"""The scene renderer: labelled stills for training, and clips with exact truth for tests."""
