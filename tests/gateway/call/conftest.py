from support.soap import call, service  # noqa: F401
