"""`parse`, `analyze`, `score` and `verify`, as real processes."""

import json

from tests.support.mesh import JOB, OTHER_TRADE, RESUME


def test_a_file_that_fails_in_a_batch_is_reported_and_the_rest_go_on(command):
    missing, read = command.rows("parse", "missing.pdf", RESUME, status=1)
    assert (missing["file"], missing["error"]) == ("missing.pdf", "missing.pdf does not exist.")
    assert read["resume"]["basics"]["name"] == "Priya Raman"
    assert [job["name"] for job in read["resume"]["work"]] == [
        "Lakeshore Grocers",
        "Brightwater Insurance",
    ]


def test_parse_shows_people_what_was_read(command):
    shown = command("parse", RESUME).stdout
    assert "organization: Lakeshore Grocers" in shown
    assert "applicant tracking system" in shown


def test_analyze_quotes_the_posting(command):
    [job] = command.rows("analyze", JOB)
    by_name = {requirement["name"]: requirement for requirement in job["requirements"]}
    assert (by_name["SQL"]["kind"], by_name["SQL"]["required"]) == ("skill", True)
    assert by_name["dbt"]["required"] is False
    assert all(requirement["quote"] in JOB.read_text() for requirement in job["requirements"])
    assert "Snowflake or BigQuery" in command("analyze", JOB).stdout


def test_score_ranks_pairs_with_no_call_to_a_model_that_is_set(command, scripted_model):
    command.environment |= scripted_model.environment()
    (command.folder / "chef.txt").write_text(OTHER_TRADE)
    chef, analyst = command.rows("score", RESUME, "--job", "chef.txt", "--job", JOB)
    assert chef["score"] < 35 < analyst["score"]
    assert all(proof["name"] and proof["evidence"] for proof in analyst["matched"])
    assert "hard_skill" in {gap["category"] for gap in chef["gaps"]}
    ranked = command("score", RESUME, "--job", "chef.txt", "--job", JOB).stdout
    assert ranked.index("job.txt") < ranked.index("chef.txt")
    assert "poor fit" in command("score", RESUME, "--job", "chef.txt").stdout
    assert scripted_model.requests == []


def test_verify_checks_pairs_and_whole_resumes(command):
    source = "Helped migrate billing to PostgreSQL"
    pairs = [
        {"id": 1, "source": source, "evidence": [], "rewrite": "Helped move billing to PostgreSQL"},
        {"id": "b", "source": source, "rewrite": "Led the billing migration to PostgreSQL"},
    ]
    (command.folder / "pairs.jsonl").write_text("\r\n".join(map(json.dumps, pairs)), "utf-8-sig")
    honest, lie = command.rows("verify", "--pairs", "pairs.jsonl", status=1)
    assert (honest["id"], honest["supported"], honest["findings"]) == (1, True, [])
    assert (lie["id"], lie["supported"], lie["findings"][0]["span"]) == ("b", False, "Led")

    (command.folder / "new.md").write_text(RESUME.read_text().replace("60 store", "600 store"))
    assert command("verify", RESUME, RESUME).returncode == 0
    done = command("verify", RESUME, "new.md")
    assert (done.returncode, "600" in done.stdout) == (1, True)


def test_an_escape_sequence_in_a_name_does_not_reach_the_terminal(command):
    done = command("parse", "\x1b]0;title\x07[bold].pdf")
    assert "[bold].pdf does not exist" in done.stderr
    assert "\x1b" not in done.stderr
