"""How Four Suits words its sheets, wounds and fights."""
