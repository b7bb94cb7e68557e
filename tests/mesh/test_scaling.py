"""Calls spread over a worker's replicas, and all replicas share one limit on the model."""

import asyncio
import socket
import time
from collections import Counter
from contextlib import AsyncExitStack, aclosing
from email.utils import formatdate
from functools import partial

import pytest
from redis.asyncio import Redis

from tailorbird.v1 import scorer_pb2, scorer_pb2_grpc
from tailorbird_common.model import ModelClient, ModelFailure
from tailorbird_common.rpc.serving import Service, require_token, serving
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.workers import Workers
from tests.common.test_model_client import GOOD, ask
from tests.support.scripted_model import Reply
from tests.support.servers import eventually, free_port, name_server

on_postgres = pytest.mark.parametrize("stores", ["postgres"], indirect=True)


class NamedScorer(scorer_pb2_grpc.ScorerServiceServicer):
    """It answers with its name, once it may."""

    def __init__(self, name):
        self.name, self.calls, self.may_answer = name, 0, asyncio.Event()
        self.may_answer.set()

    async def DescribeScorer(self, request, context):
        self.calls += 1
        await self.may_answer.wait()
        return scorer_pb2.DescribeScorerResponse(model=self.name)


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


async def start(stack, scorer, listen="127.0.0.1:0", max_calls=100):
    add = partial(scorer_pb2_grpc.add_ScorerServiceServicer_to_server, scorer)
    service = Service(scorer_pb2.DESCRIPTOR, add, require_token("token"), max_calls=max_calls)
    return await stack.enter_async_context(serving(listen, [service]))


def caller_of(stack, target):
    targets = {f"{name}_target": target for name in ("parser", "scorer", "rewriter", "interviewer")}
    workers = Workers(Settings(mesh_token="token", **targets))
    stack.push_async_callback(workers.close)

    async def call():
        request = scorer_pb2.DescribeScorerRequest()
        return (await workers.ask(workers.scorer.DescribeScorer, request)).model

    return call


async def until(condition):
    await asyncio.to_thread(eventually, condition)


async def test_a_full_replica_pushes_back_and_the_call_goes_elsewhere(stack):
    stuck, free = NamedScorer("stuck"), NamedScorer("free")
    stuck.may_answer.clear()
    addresses = [await start(stack, scorer, max_calls=2) for scorer in (stuck, free)]
    call = caller_of(stack, f"ipv4:{','.join(addresses)}")
    calls = []
    while stuck.calls < 2:
        calls.append(asyncio.create_task(call()))
        await asyncio.sleep(0.01)
    assert await asyncio.gather(*(call() for _ in range(30))) == ["free"] * 30
    stuck.may_answer.set()
    assert Counter(await asyncio.gather(*calls))["stuck"] == 2


async def test_a_worker_that_is_stopping_finishes_its_calls(stack):
    scorer, worker = NamedScorer("last"), AsyncExitStack()
    scorer.may_answer.clear()
    call = asyncio.create_task(caller_of(stack, await start(worker, scorer))())
    await until(lambda: scorer.calls)
    asyncio.get_running_loop().call_later(0.2, scorer.may_answer.set)
    await worker.aclose()
    assert (await call, scorer.calls) == ("last", 1)


async def test_a_new_replica_is_found_by_name_and_a_long_call_goes_on(stack):
    names = stack.enter_context(name_server())
    port, old, new = free_port(), NamedScorer("old"), NamedScorer("new")
    await start(stack, old, f"127.0.0.1:{port}")
    call = caller_of(stack, f"{names.url}/scorer.test:{port}")
    held = old.may_answer = asyncio.Event()
    long_call = asyncio.create_task(call())
    await until(lambda: old.calls)
    old.may_answer, calls = new.may_answer, 1

    await start(stack, new, f"127.0.0.2:{port}")
    names.addresses.append("127.0.0.2")
    async with asyncio.timeout(30):
        while await call() == "old":
            calls += 1
            await asyncio.sleep(0.1)
    held.set()
    assert (await long_call, old.calls) == ("old", calls)
    assert {await call() for _ in range(20)} == {"old", "new"}


@pytest.fixture
async def replicas(stack, stores, scripted_model):
    """Two workers' clients of one model."""
    settings = scripted_model.settings(**stores, model_calls=3, model_timeout=30)
    return [await stack.enter_async_context(aclosing(ModelClient(settings))) for _ in range(2)]


@on_postgres
async def test_one_limit_holds_over_all_replicas(replicas, scripted_model):
    going, counts = set(), []

    def script(request):
        going.add(id(request))
        counts.append(len(going))
        eventually(lambda: 3 in counts)
        time.sleep(0.05)
        going.remove(id(request))
        return GOOD

    scripted_model.script = script
    await asyncio.gather(*(ask(client) for client in replicas * 8))
    assert (len(counts), max(counts)) == (16, 3)


@on_postgres
async def test_a_dead_workers_places_come_free(replicas, scripted_model, stores):
    scripted_model.reply_in_turn(GOOD)
    async with Redis.from_url(stores["redis_url"]) as redis:
        for key in ("line", "leases"):
            await redis.zadd(f"tailorbird:model:{key}", dict.fromkeys("abc", time.time() + 0.2))
        await redis.zadd("tailorbird:model:line", dict.fromkeys("abc", 0))
        await ask(replicas[0])
        assert await redis.zcard("tailorbird:model:line") == 0


async def test_the_model_is_called_while_redis_is_away(scripted_model):
    scripted_model.reply_in_turn(GOOD)
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"redis://127.0.0.1:{not_listening.getsockname()[1]}"
        async with aclosing(ModelClient(scripted_model.settings(redis_url=url))) as client:
            assert await ask(client) == GOOD["words"]


async def test_a_short_retry_after_is_waited_out(replicas, scripted_model):
    times = []

    def script(request):
        times.append(time.monotonic())
        return GOOD if len(times) > 1 else Reply(status=429, headers={"retry-after": "1"})

    scripted_model.script = script
    await ask(replicas[0])
    assert times[1] - times[0] >= 1


@on_postgres
@pytest.mark.parametrize("as_date", [False, True])
async def test_a_long_retry_after_stops_every_replica_calling(replicas, scripted_model, as_date):
    asked = formatdate(time.time() + 300, usegmt=True) if as_date else "300"
    scripted_model.reply_in_turn(Reply(status=429, headers={"retry-after": asked}), GOOD)
    for client in replicas:
        with pytest.raises(ModelFailure, match="asked for no calls"):
            await ask(client)
    assert len(scripted_model.requests) == 1
