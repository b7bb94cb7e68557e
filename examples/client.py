"""Tailor a resume through a running orchestrator.

export TAILORBIRD_API_KEY=$(tailorbird keys create --tenant demo)
tailorbird serve orchestrator --listen 127.0.0.1:50051 &
TAILORBIRD_TARGET=127.0.0.1:50051 python examples/client.py
"""

from pathlib import Path

from tailorbird import Client
from tailorbird.v1.run_pb2 import Step

EXAMPLES = Path(__file__).parent

with Client(user="priya") as client:
    handle = client.start(EXAMPLES / "resume.md", EXAMPLES / "job.txt")
    for event in handle.events():
        if event.HasField("step_finished"):
            print("Finished", Step.Name(event.step), event.entry_id)

    run = handle.result()
    print(f"Score {run.score_before:.0f} -> {run.score_after:.0f}")
    for edit in run.result.edits:
        if edit.id in run.result.applied_edit_ids:
            print("-", edit.reason)

    pdf = handle.export("pdf").file
    Path(pdf.name).write_bytes(pdf.content)
    print("Wrote", pdf.name)
