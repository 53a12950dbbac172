"""The networks: shipped weights, inference, training and the scene renderer. Internal."""
