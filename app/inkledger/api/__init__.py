"""The HTTP interface: one router a resource, and the plumbing that they share."""
