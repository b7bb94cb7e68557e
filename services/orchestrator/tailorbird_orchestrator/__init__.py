"""The orchestrator: the public API, the order of things, and all state."""
