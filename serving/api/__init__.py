"""The routes, one section of the API a module."""
