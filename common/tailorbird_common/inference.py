"""Opening one of our own models in ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

from tailorbird_common.loading import load

# A container may see all its host's cores, and more threads than this gain little.
_SETTING = os.environ.get("OMP_NUM_THREADS", "")
THREADS = int(_SETTING) if _SETTING.isdecimal() and int(_SETTING) else min(os.cpu_count() or 1, 4)


def load_runtime() -> Any:
    # Without this, it calls Microsoft as soon as it loads, before it can be told not to.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    runtime = load("onnxruntime")
    runtime.disable_telemetry_events()
    return runtime


def open_session(file: Path) -> Any:
    runtime = load_runtime()
    options = runtime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = THREADS
    # A waiting thread must not take the core that another service needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return runtime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
