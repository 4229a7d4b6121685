"""The wording of the core's facts and cards, a module for each part of play."""
