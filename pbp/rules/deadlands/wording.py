"""The gettext domain of Deadlands."""

from pbp.api import Domain

_ = Domain("deadlands")
