"""One trace a run, as a collector receives it over OTLP from separate processes."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from tests.support.mesh import JOB, RESUME
from tests.support.model_scripts import honest
from tests.support.servers import eventually


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = {}
        self.services = {}

    def Export(self, request, context):
        for batch in request.resource_spans:
            resource = {one.key: one.value.string_value for one in batch.resource.attributes}
            for span in (span for scope in batch.scope_spans for span in scope.spans):
                self.services[span.span_id] = resource["service.name"]
                self.spans[span.span_id] = span
        return trace_service_pb2.ExportTraceServiceResponse()

    def lineage(self, span):
        parent = self.spans.get(span.parent_span_id)
        return [*(self.lineage(parent) if parent else []), span.name.rpartition("/")[2]]


@pytest.fixture
def collector(command):
    collector, server = Collector(), grpc.server(ThreadPoolExecutor(2))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    command.environment["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{port}"
    command.environment["OTEL_BSP_SCHEDULE_DELAY"] = "100"
    yield collector
    command.close()
    server.stop(None)


@pytest.mark.parametrize("stores", ["postgres"], indirect=True)
def test_a_run_is_one_trace_across_the_queue_steps_services_and_model(
    command, collector, scripted_model, api_key
):
    scripted_model.script = honest
    command.environment |= {**scripted_model.environment(), "TAILORBIRD_MESH_TOKEN": "token"}
    for worker in ("parser", "scorer", "rewriter"):
        command.environment[f"TAILORBIRD_{worker.upper()}_TARGET"] = command.serve(worker)[1]
    _, address = command.serve("orchestrator")
    command.environment |= {"TAILORBIRD_TARGET": address, "TAILORBIRD_API_KEY": api_key}

    run = command.rows("tailor", RESUME, "--job", JOB)[-1]["runEnded"]
    [shown] = command.rows("runs", "show", run["id"])
    eventually(lambda: any(span.name == "run" for span in list(collector.spans.values())))
    command.close()

    spans = [span for span in collector.spans.values() if span.trace_id.hex() == run["traceId"]]
    lineages = [collector.lineage(span) for span in spans]
    assert {lineage[0] for lineage in lineages} == {"CreateRun"}
    assert ["CreateRun", "docket.add", "execute_run"] in lineages
    in_run = ["CreateRun", "run"]
    assert [*in_run, "parse_resume", "ParseResume", "ParseResume"] in lineages
    assert [*in_run, "evaluate_match", "JudgeMatch", "JudgeMatch", "chat scripted"] in lineages
    assert [
        *in_run,
        "rewrite_sections",
        "RewriteEntry",
        "RewriteEntry",
        "chat scripted",
    ] in lineages
    assert sum(span.name == "chat scripted" for span in spans) == len(scripted_model.requests)
    assert {collector.services[span.span_id] for span in spans} == {
        f"tailorbird-{name}" for name in ("orchestrator", "parser", "scorer", "rewriter")
    }
    span_ids = {span.span_id.hex() for span in spans}
    assert {edit["spanId"] for edit in shown["result"]["edits"]} <= span_ids
    everything = b"".join(span.SerializeToString() for span in collector.spans.values())
    for private in ("Priya", "Lakeshore", "Tableau", "Fernhill", api_key):
        assert private.encode() not in everything
