"""The rule systems that ship with pbp. Each is a plug-in, and imports only `pbp.api`."""
