"""The standalone page, with all the services in its own process."""
