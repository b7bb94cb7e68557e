"""How an orchestrator tells a worker that a call may use no model, as its budget is spent."""

from contextvars import ContextVar
from dataclasses import replace

from tailorbird_common.rpc.serving import Headers, Recheck, Service

SPENT_HEADER = "tailorbird-budget-spent"

# For the length of a worker's call: which budget is spent, in words for the user, or nothing.
spent_budget: ContextVar[str] = ContextVar("spent_budget", default="")


def heeding_budget(worker: Service) -> Service:
    async def admit(headers: Headers) -> Recheck | None:
        spent_budget.set(headers.get(SPENT_HEADER, ""))
        return await worker.admit(headers)

    return replace(worker, admit=admit)
