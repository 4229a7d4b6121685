"""The running engine: handles one input at a time and delivers the outbox."""
