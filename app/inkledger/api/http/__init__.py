"""What every route shares: middleware, body limits, negotiation, errors and OpenAPI."""
