"""The typed client of Tailorbird's gRPC API."""
