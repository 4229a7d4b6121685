"""The chat commands of Deadlands."""
