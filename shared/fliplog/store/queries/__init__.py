"""SQL queries: plain functions of a connection, run by `Store.read` or `Store.write`."""
