"""Stored letters: over gRPC, by the command and by an agent."""

import shutil

import pytest
from mcp.types import ElicitResult

from tailorbird import FORMATS, Client, Reason, TailorbirdError
from tailorbird.v1 import letters_pb2 as api
from tailorbird.v1.orchestrator_pb2 import DeleteRunRequest
from tailorbird_cli.agent.server import make_server
from tests.cli.conftest import server, shared_server, user  # noqa: F401
from tests.cli.test_mcp import FILES, agent_of
from tests.letters.samples import DOUBTFUL, FALSE, HONEST, REPLY
from tests.support.exports import text_of_export
from tests.support.mesh import JOB, RESUME

OTHER_PERSON = RESUME.read_text().replace("Priya", "Anita").replace("priya", "anita")


def reason_of(client, method, request):
    with pytest.raises(TailorbirdError) as raised:
        client.call(method, request)
    return raised.value.reason


@pytest.mark.both_stores
def test_a_letter_is_stored_exported_changed_and_deleted_with_its_run(client):
    rpc, run_id = client.letter_rpc, client.start(RESUME, JOB).result().id
    asked = {"run_id": run_id, "kind": "LETTER_KIND_LETTER"}
    prompt = client.call(rpc.GetLetterPrompt, api.GetLetterPromptRequest(**asked)).text
    assert [word for word in ("Priya", "0187") if word in prompt] == []
    pasted = api.WriteLetterRequest(**asked, reply=prompt)
    assert reason_of(client, rpc.WriteLetter, pasted) == Reason.DRAFT_MISMATCH
    outline = client.call(rpc.WriteLetter, api.WriteLetterRequest(**asked))
    letter = client.call(rpc.WriteLetter, api.WriteLetterRequest(**asked, reply=REPLY))
    listed = client.call(rpc.ListLetters, api.ListLettersRequest(run_id=run_id)).letters
    assert list(listed) == [letter, outline]

    for extension in ("pdf", "docx", "md", "txt"):
        options = {"format": FORMATS[extension], "theme": "banner"}
        request = api.ExportLetterRequest(letter_id=letter.id, options=options)
        export = client.call(rpc.ExportLetter, request)
        text = " ".join(text_of_export(export.file).split())
        assert HONEST in text
        assert "priya.raman@example.com" in text
        assert [each for each in (DOUBTFUL, FALSE, "Brightwater") if each in text] == []
        assert {each.code for each in export.notices} == {"LETTER_UNFILLED", "LETTER_HELD_BACK"}
        assert export.file.name == (
            f"Priya-Raman_Fernhill-Market_Senior-Data-Analyst-Growth_Cover-Letter.{extension}"
        )

    edit = api.EditLetterRequest(letter_id=letter.id, text="Hello.", revision=1)
    assert client.call(rpc.EditLetter, edit).text == "Hello."
    assert reason_of(client, rpc.EditLetter, edit) == Reason.CONFLICT
    client.call(rpc.DeleteLetter, api.DeleteLetterRequest(letter_id=letter.id))
    assert reason_of(client, rpc.EditLetter, edit) == Reason.NOT_FOUND
    client.call(client.rpc.DeleteRun, DeleteRunRequest(run_id=run_id))
    gone = api.GetLetterRequest(letter_id=outline.id)
    assert reason_of(client, rpc.GetLetter, gone) == Reason.NOT_FOUND


def test_the_command_pastes_decides_and_exports(server, user, tmp_path):  # noqa: F811
    with Client(*server.values()) as sdk:
        run_id = sdk.start(RESUME, JOB).result().id
    done = user("write", "letter", "--run", run_id, "--paste", "-", "-o", "l.md", stdin=REPLY)
    assert HONEST in done.stdout
    assert FALSE not in done.stdout + (tmp_path / "l.md").read_text()
    assert f"(refused, held back): {FALSE}" in done.stderr
    [letter] = user.rows("write", "list", "--run", run_id)
    ids = {each["text"]: each["id"] for each in letter["sentences"]}
    assert f"--accept {ids[DOUBTFUL]} --retype {ids['[Why do you want this job?]']}=" in done.stderr
    [letter] = user.rows("write", "decide", letter["id"], "--accept", ids[DOUBTFUL])
    assert DOUBTFUL in letter["text"]
    with Client(*server.values()) as sdk:
        for resume, is_confirmed in ((RESUME, True), (OTHER_PERSON, False)):
            later = {"run_id": sdk.start(resume, JOB).result().id, "kind": "LETTER_KIND_LETTER"}
            text = sdk.call(
                sdk.letter_rpc.WriteLetter, api.WriteLetterRequest(**later, reply=REPLY)
            ).text
            assert (DOUBTFUL in text, FALSE in text) == (is_confirmed, False)
    question = ("--question", "Describe your SQL.", "--limit", "25w")
    [answer] = user.rows("write", "answer", "--run", run_id, *question)
    assert 0 < len(answer["text"].split()) <= 25
    assert {each["verdict"] for each in answer["sentences"]} == {"supported"}


async def test_an_agent_submits_a_letter_and_only_its_user_settles_it(server, tmp_path):  # noqa: F811
    shutil.copy(RESUME, tmp_path)

    async def fill_in(context, form):
        fields = form.requested_schema["properties"]
        assert [each["title"] for each in fields.values()] == [
            DOUBTFUL,
            "[Why do you want this job?]",
        ]
        return ElicitResult(
            action="accept", content=dict(zip(fields, (True, "I shop with you."), strict=True))
        )

    with Client(*server.values()) as sdk:
        async with agent_of(make_server(sdk, tmp_path), elicitation_callback=fill_in) as agent:
            agent.run_id = (await agent.call("start_run", **FILES))["run_id"]
            assert "<posting>" in await agent.on_run("get_letter_prompt", kind="letter")
            letter = await agent.on_run("submit_letter", kind="letter", text=REPLY)
            assert DOUBTFUL not in letter["text"]
            await agent.call("ask_user_about_letter", letter_id=letter["letter_id"])
            await agent.call("export_letter", letter_id=letter["letter_id"], path="l.txt")
    text = (tmp_path / "l.txt").read_text()
    assert f"{DOUBTFUL}\n\nI shop with you." in text
    assert text.endswith("Priya Raman\n")
    assert FALSE not in text
