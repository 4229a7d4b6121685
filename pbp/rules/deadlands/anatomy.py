"""The names of body areas, hit locations and wound levels."""

from pbp.rules.deadlands.wording import _

PLACE_NAMES = {
    "noggin": _.words("place", "noggin, head"),
    "guts": _.words("place", "guts, torso, body, chest, belly"),
    "left-arm": _.words("place", "left arm"),
    "right-arm": _.words("place", "right arm"),
    "left-leg": _.words("place", "left leg"),
    "right-leg": _.words("place", "right leg"),
    "upper-guts": _.words("place", "upper guts"),
    "lower-guts": _.words("place", "lower guts"),
    "gizzards": _.words("place", "gizzards"),
    "wind": _.words("place", "Wind"),
    "wake": _.words("place", "unconsciousness, unconscious"),
    "stun": _.words("place", "stun, stunned"),
    "bleeding": _.words("place", "bleeding"),
}
LEVEL_NAMES = (
    _("unhurt"),
    _("light wound"),
    _("heavy wound"),
    _("serious wound"),
    _("critical wound"),
    _("maimed"),
)
