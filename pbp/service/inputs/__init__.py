"""From what someone typed or tapped to a draft of the game."""
