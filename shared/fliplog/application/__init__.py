"""The use cases that the command line, the HTTP routes and the web pages share."""
