"""The gettext domain of Four Suits."""

from pbp.api import Domain

_ = Domain("four_suits")
