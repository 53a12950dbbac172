"""A camera: the child process that reads, records and watches it, and the supervisor that keeps it alive."""
