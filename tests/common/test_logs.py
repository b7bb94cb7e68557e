import json
import subprocess
import sys
import textwrap

SECRET = "Ana Tester"


def logged_by(program):
    """What a serving process writes to standard error. Each line must be JSON."""
    start = """
        import asyncio, logging, sys, threading, warnings
        from tailorbird_common.observability import telemetry, tracing
        telemetry.start_telemetry("tailorbird-parser")
        secret = sys.argv[1]
    """
    source = textwrap.dedent(start) + textwrap.dedent(program)
    done = subprocess.run([sys.executable, "-c", source, SECRET], capture_output=True, text=True)
    assert SECRET not in done.stderr
    return [json.loads(line) for line in done.stderr.splitlines()]


def test_a_line_names_its_service_and_trace():
    [line] = logged_by("""
        with tracing.span("work"):
            logging.getLogger("tailorbird_parser").warning("%s\\nnext", tracing.current_trace_id())
    """)
    assert line["message"] == f"{line['trace_id']}\nnext"
    assert (line["service"], line["level"]) == ("tailorbird-parser", "warning")


def test_a_fallback_is_logged_by_its_cause_alone():
    [line] = logged_by("""
        from tailorbird_common.rpc.progress import Reporter
        Reporter().fell_back(f"{secret} was edited without the model", Exception("it is down."))
    """)
    assert (line["level"], line["message"]) == ("warning", "Code did the model's work: it is down.")


def test_no_library_warning_or_crash_can_quote_a_document():
    lines = logged_by("""
        async def fail():
            raise KeyError(secret)
        async def forget_a_task():
            asyncio.create_task(fail())
            await asyncio.sleep(0)
        logging.getLogger("pypdf").warning(f"Odd object {secret}")
        warnings.warn(secret)
        asyncio.run(forget_a_task())
        thread = threading.Thread(target=int, args=(secret,))
        thread.start()
        thread.join()
        raise OSError(secret)
    """)
    kinds = [line.get("error.type") or line["logger"] for line in lines]
    assert kinds == ["pypdf", "py.warnings", "KeyError", "ValueError", "OSError"]
    assert "in fail" in lines[2]["stack"]
