"""Serving gRPC calls: authentication, errors, progress and cancellation."""
