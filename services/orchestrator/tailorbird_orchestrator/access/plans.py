"""What a tenant's plan allows each of its users."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import get_args

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.account_pb2 import TenantPlan
from tailorbird_common.settings import Plan, Settings
from tailorbird_orchestrator.store import plans, usage
from tailorbird_orchestrator.store.schema import Caller


@dataclass(frozen=True)
class Allowance:
    """None is no limit."""

    runs_at_once: int | None = None
    runs_a_day: int | None = None


@dataclass(frozen=True)
class SpentBudget:
    # Begins a sentence for the user.
    words: str
    renewal: datetime


def check_plan(plan: TenantPlan) -> None:
    budgets = [
        getattr(plan, name) for name in ("tenant_budget", "user_budget") if plan.HasField(name)
    ]
    if plan.name not in ("", *get_args(Plan)):
        raise TailorbirdError(Reason.BAD_REQUEST, "A plan's name is none, free or paid.")
    if plan.paid_runs_at_once < 0:
        raise TailorbirdError(Reason.BAD_REQUEST, "paid_runs_at_once cannot be negative.")
    if any(one.tokens < 0 or one.period not in ("day", "month") for one in budgets):
        message = "A budget is 0 tokens or more, and its period is day or month."
        raise TailorbirdError(Reason.BAD_REQUEST, message)


def allowance(db: Connection, settings: Settings, tenant: str) -> Allowance:
    plan = plans.get(db, tenant)
    match plan.name or settings.tenant_plans.get(tenant, settings.plan):
        case "free":
            return Allowance(runs_at_once=1, runs_a_day=1)
        case "paid":
            return Allowance(runs_at_once=plan.paid_runs_at_once or settings.paid_runs_at_once)
        case _:
            return Allowance(runs_at_once=1)


def find_spent_budget(db: Connection, user: Caller) -> SpentBudget | None:
    """Of two that are spent, the one that is renewed later."""
    plan, spent = plans.get(db, user.tenant), []
    for whose, payer, budget in (
        ("Your", user, plan.user_budget),
        ("Your platform's", Caller(user.tenant, ""), plan.tenant_budget),
    ):
        first = usage.today()
        renewal = first + timedelta(days=1)
        if budget.period == "month":
            first = first.replace(day=1)
            renewal = (first + timedelta(days=31)).replace(day=1)
        if budget.period and usage.tokens_since(db, payer, first) >= budget.tokens:
            words = f"{whose} token budget is spent" + f" until {renewal} UTC" * bool(budget.tokens)
            spent.append(SpentBudget(words, datetime.combine(renewal, time(), UTC)))
    return max(spent, key=lambda one: one.renewal, default=None)
