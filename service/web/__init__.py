"""The pages. They hold no data: each one asks the API."""
