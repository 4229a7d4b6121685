"""Runs migrations on pbp's connection or, for `alembic` by hand, on PBP_DATABASE_URL."""

import os

from alembic import context
from sqlalchemy import Connection

from pbp.store.database import connect, parse_url
from pbp.store.schema import is_declared, metadata


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=metadata,
        render_as_batch=True,
        include_name=is_declared,
    )
    with context.begin_transaction():
        context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
elif url := parse_url(os.environ.get("PBP_DATABASE_URL", "")):
    with connect(url, foreign_keys=False).begin() as own:
        run(own)
else:
    raise SystemExit("Set PBP_DATABASE_URL to the database to work on.")
