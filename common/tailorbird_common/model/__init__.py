"""The one client for any OpenAI-compatible endpoint."""

from tailorbird_common.model.client import ModelClient
from tailorbird_common.model.prompt import ModelFailure, Prompt, Role

__all__ = ["ModelClient", "ModelFailure", "Prompt", "Role"]
