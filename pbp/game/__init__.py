"""The table: characters, checks, flows, prompts and dice. No I/O, clock or randomness."""
