"""The gRPC face of accounts."""

import logging
from collections.abc import AsyncIterator
from datetime import date

from google.protobuf.empty_pb2 import Empty

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import account_pb2 as api
from tailorbird.v1.account_pb2_grpc import AccountServiceServicer
from tailorbird_common.loading import importing
from tailorbird_common.rpc.serving import Context
from tailorbird_orchestrator.access.callers import (
    caller,
    check_name,
    demand_operator,
    is_named,
    resolve,
    resolve_or_tenant,
    resolve_tenant,
)
from tailorbird_orchestrator.access.plans import check_plan
from tailorbird_orchestrator.account.erasure import erase_tenant, erase_user
from tailorbird_orchestrator.account.traces import read_trace
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store import keys, plans, usage, webhooks
from tailorbird_orchestrator.store.database import write_check
from tailorbird_orchestrator.store.names import not_found

_log = logging.getLogger(__name__)


class AccountService(AccountServiceServicer):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._database = backend.database

    async def ListKeys(
        self, request: api.ListKeysRequest, context: Context
    ) -> api.ListKeysResponse:
        demand_operator()
        return api.ListKeysResponse(keys=await self._database.read(keys.find, request.tenant))

    async def RevokeKey(self, request: api.RevokeKeyRequest, context: Context) -> Empty:
        demand_operator()
        await self._database.write(keys.remove, request.key)
        return Empty()

    async def SetPlan(self, request: api.SetPlanRequest, context: Context) -> Empty:
        demand_operator()
        check_name(request.plan.tenant, "tenant")
        check_plan(request.plan)
        await self._database.write(plans.save, request.plan)
        return Empty()

    async def ListPlans(
        self, request: api.ListPlansRequest, context: Context
    ) -> api.ListPlansResponse:
        demand_operator()
        return api.ListPlansResponse(plans=await self._database.read(plans.find, request.tenant))

    async def DeleteTenant(
        self, request: api.DeleteTenantRequest, context: Context
    ) -> api.DeleteTenantResponse:
        demand_operator()
        check_name(request.tenant, "tenant")
        write_check.set(None)
        if not (rows := await self._database.erase(erase_tenant, request.tenant)):
            raise not_found("tenant", request.tenant)
        _log.info(
            "A tenant was deleted.", extra={"fields": {"tenant": request.tenant, "rows": rows}}
        )
        return api.DeleteTenantResponse(rows=rows)

    async def GetUsage(self, request: api.GetUsageRequest, context: Context) -> api.UsageReport:
        payer = resolve_or_tenant(request.subject)
        last = _read_day(request.last_day, usage.today())
        first = _read_day(request.first_day, last.replace(day=1))
        if first > last:
            raise TailorbirdError(Reason.BAD_REQUEST, "The first day is after the last.")
        return await self._database.read(usage.report, payer, first, last, request.page_token)

    async def CreateWebhook(
        self, request: api.CreateWebhookRequest, context: Context
    ) -> api.CreateWebhookResponse:
        with importing:
            from tailorbird_orchestrator.account.webhooks import check_address

        tenant = resolve_tenant(request.tenant)
        await check_address(self._backend.settings, request.url)
        webhook, secret = await self._database.write(webhooks.add, tenant, request.url)
        return api.CreateWebhookResponse(webhook=webhook, secret=secret)

    async def ListWebhooks(
        self, request: api.ListWebhooksRequest, context: Context
    ) -> api.ListWebhooksResponse:
        found = await self._database.read(webhooks.find, resolve_tenant(request.tenant))
        return api.ListWebhooksResponse(webhooks=found)

    async def DeleteWebhook(self, request: api.DeleteWebhookRequest, context: Context) -> Empty:
        tenant = resolve_tenant(request.tenant)
        await self._database.erase(webhooks.remove, tenant, request.webhook_id)
        return Empty()

    async def ExportUser(
        self, request: api.ExportUserRequest, context: Context
    ) -> AsyncIterator[api.ExportUserResponse]:
        from tailorbird_orchestrator.account.archive import export_user, tables_with_rows

        user = resolve(request.subject)
        tables = await self._database.read(tables_with_rows, user)
        if is_named(request.subject) and not tables:
            raise not_found("user", user.user)
        async for chunk in export_user(self._backend, user, tables):
            yield api.ExportUserResponse(chunk=chunk)

    async def DeleteUser(
        self, request: api.DeleteUserRequest, context: Context
    ) -> api.DeleteUserResponse:
        user = resolve(request.subject)
        # Two erasures at once must both succeed, and not wait for each other's check.
        write_check.set(None)
        rows = await self._database.erase(erase_user, user)
        if is_named(request.subject) and not rows:
            raise not_found("user", user.user)
        _log.info("A user was deleted.", extra={"fields": {"tenant": user.tenant, "rows": rows}})
        return api.DeleteUserResponse(rows=rows)

    async def GetTrace(self, request: api.GetTraceRequest, context: Context) -> api.Trace:
        return await self._database.read(read_trace, caller(), request.run_id)

    async def Diagnose(
        self, request: api.DiagnoseRequest, context: Context
    ) -> api.DiagnoseResponse:
        from tailorbird_orchestrator.account.diagnosis import diagnose

        return api.DiagnoseResponse(
            diagnoses=await diagnose(self._backend.settings, self._backend.workers)
        )


def _read_day(text: str, default: date) -> date:
    try:
        return date.fromisoformat(text) if text else default
    except ValueError:
        raise TailorbirdError(Reason.BAD_REQUEST, "A day is written YYYY-MM-DD.") from None
