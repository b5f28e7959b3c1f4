"""Commands for operators: the services, the database and the audit."""
