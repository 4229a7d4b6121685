"""A game as a file: the chronicle, the JSON that moves it, and the check of its dice."""
