"""Rows, on SQLite or Postgres. Each function runs inside the transaction that it is given."""
