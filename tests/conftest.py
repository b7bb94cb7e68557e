import os

import pytest

from tests.support.scripted_model import ScriptedModel

# Tests never reach the model, stores or collector that a developer's shell names.
for name in list(os.environ):
    if name.startswith(("TAILORBIRD_", "OPENAI_", "OTEL_")):
        del os.environ[name]


@pytest.fixture
def scripted_model():
    model = ScriptedModel()
    yield model
    model.close()
