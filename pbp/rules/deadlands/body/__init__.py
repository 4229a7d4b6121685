"""What hurts a character, and what heals them."""
