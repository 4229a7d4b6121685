"""How Deadlands words its sheets, rolls and chips."""
