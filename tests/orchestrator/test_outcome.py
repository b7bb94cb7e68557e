from tailorbird.v1.match_pb2 import Match
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.run_pb2 import StepResult
from tailorbird_orchestrator.runs.outcome import sum_up


def test_a_warning_of_a_gap_follows_the_latest_match():
    both, one, other = (Notice(message=words) for words in ("CAD; Revit", "Revit", "A scan"))
    first = StepResult(match=Match(notices=[both]), notices=[other, both])
    results = [first, StepResult(match=Match(notices=[one])), StepResult(match=Match(score=90))]
    assert list(sum_up(results[:2]).notices) == [other, one]
    assert list(sum_up(results).notices) == [other]
