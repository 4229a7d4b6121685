"""The database: its tables, its migrations and the queries of one transaction."""
