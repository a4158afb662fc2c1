"""Running an installation: the API, the server, backups and removal."""
