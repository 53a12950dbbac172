"""The command line, the store, the API and the pages. Internal."""
