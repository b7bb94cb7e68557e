"""Importing late, and safely from any thread.

Two threads that enter one package by different modules can deadlock on Python's import locks, or
be handed a module that is half made. So late imports hold one lock.
"""

import importlib
import threading
from types import ModuleType

importing = threading.RLock()


def load(name: str) -> ModuleType:
    with importing:
        return importlib.import_module(name)
