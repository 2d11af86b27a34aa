"""From typed functions to HTTP: parsing, access, errors, caching and the OpenAPI document."""
