"""pbp, a play-by-post engine. Its public surface is `pbp.api`."""
