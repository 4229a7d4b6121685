"""The chat adapters that ship with pbp. Each imports only `pbp.api`."""
