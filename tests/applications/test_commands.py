"""`tailorbird applications`, from saving a posting to deleting it."""

from tests.support.mesh import JOB, RESUME


def test_an_application_is_saved_sent_exported_and_deleted(command, client, api_key, tmp_path):
    command.environment |= {"TAILORBIRD_TARGET": client.target, "TAILORBIRD_API_KEY": api_key}
    [saved] = command.rows("applications", "add", "--job", JOB, "--notes", "=内推")
    name, run = saved["id"], client.start(RESUME, JOB)
    run.result()
    done = command("applications", "sent", name, "--format", "txt", "--follow-up", "2020-01-02")
    assert "due since 2020-01-02" in done.stdout, done.stderr
    assert "as they are now" in done.stdout
    [due] = command.rows("applications", "list", "--due")
    assert (due["id"], due["status"]) == (name, "APPLICATION_STATUS_APPLIED")
    [changed] = command.rows("applications", "set", name, "--status", "offer", "--follow-up", "")
    assert "due" not in changed

    command("applications", "export", name, "--sent", changed["sentFiles"][0]["id"], "-o", "a.txt")
    assert (tmp_path / "a.txt").read_bytes() == run.export("txt").file.content
    command("applications", "export", "-o", "all.csv")
    assert "'=内推" in (tmp_path / "all.csv").read_text("utf-8-sig")
    (tmp_path / "me.zip").touch(0o644)
    command("account", "export", "-o", "me.zip")
    assert {(tmp_path / one).stat().st_mode & 0o777 for one in ("all.csv", "me.zip")} == {0o600}

    assert command("applications", "delete", name, "--force").returncode == 0
    assert not list(client.runs())
