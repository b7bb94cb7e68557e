"""The command line, and the one place that starts services together."""
