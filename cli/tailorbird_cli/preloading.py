"""A server loads before it listens, so that its first callers do not wait for that."""

import gc

from tailorbird_cli.mesh import WORKERS
from tailorbird_common.loading import load
from tailorbird_common.settings import Settings

# What each service would otherwise import in the middle of a call.
_MODULES = {
    "orchestrator": ["wiring", "coordination.engine", "tailoring.graph", "interviewing.graph"],
    "parser": ["service", "reading.posting", "structure.builder", "structure.model_pass"],
    "scorer": ["service"],
    "rewriter": ["service", "export.own_docx", "export.formats.new_docx", "export.formats.pdf"],
    "interviewer": ["service"],
}


def preload(service: str | None, settings: Settings) -> None:
    """For one service and the workers that it runs itself; with None, for all of them."""
    names = [service or "orchestrator"]
    if names == ["orchestrator"]:
        names += [name for name in WORKERS if not getattr(settings, f"{name}_target")]
    for name in names:
        for module in _MODULES.get(name, []):
            load(f"tailorbird_{name}.{module}")
    if (settings.model or settings.writer_model) and set(names) & set(WORKERS):
        load("tailorbird_common.model.endpoint")
    # Modules are never garbage, so later collections can skip them.
    gc.freeze()
