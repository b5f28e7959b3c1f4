"""Use cases, each with its SQL, that more than one of the CLI, the gateway and the services use."""
