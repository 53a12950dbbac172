"""The HTTP and WebSocket interface to the live service."""
