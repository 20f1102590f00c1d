"""What every search runs on: scratch memory, the driver loop, tracing and locking."""
