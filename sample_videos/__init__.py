"""Short rendered clips, each with its truth."""
