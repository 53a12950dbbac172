"""The running service: tables, their cameras, matches and recordings. It knows nothing of HTTP."""
