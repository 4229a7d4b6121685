"""The chat commands of Four Suits."""
