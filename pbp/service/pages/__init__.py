"""For a platform that keeps no history of its own, and draws each person a page."""
