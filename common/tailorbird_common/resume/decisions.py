"""What a request must say to decide on an edit or a letter's sentence."""

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision
from tailorbird.v1.letters_pb2 import SentenceDecision
from tailorbird.v1.orchestrator_pb2 import EditDecision


def check_decision(given: EditDecision | SentenceDecision) -> None:
    """Afterwards, no `decision` means that one is undone."""
    if given.decision not in Decision.values() or bool(given.decision) == given.undo:
        message = "Give a decision, which is accepted, rejected or retyped, or else ask to undo."
    elif given.typed_text and given.decision != Decision.DECISION_RETYPED:
        message = "typed_text goes only with DECISION_RETYPED."
    else:
        return
    raise TailorbirdError(Reason.BAD_REQUEST, message)
