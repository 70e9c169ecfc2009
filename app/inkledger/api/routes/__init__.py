"""One module a resource: parse, call, serialise."""
