"""One whole check, as a `pbp play` script."""

SCRIPT = """\
# a comment
marta> /newgame Tombstone
ana> /character Calamity Jane spades 3 hearts 2 clubs 2 diamonds 1
ana> Jane rests the barrel on the fence.
marta> /check Calamity spades hard Shoot the rope; +1 Steady rest; +1 Lucky hat
ana> [Steady rest]
ana> [Lucky hat]
ana> [Send]
marta> [Lucky hat]
:dice 71
marta> [Approve]
:wait 2d
ana (private)> /pending
"""
