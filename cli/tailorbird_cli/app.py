"""The commands, by name."""

from typing import Annotated

import typer

from tailorbird_cli.commands import (
    account,
    answers,
    applications,
    assess,
    candidates,
    doctor,
    grade,
    interview,
    interviews,
    keys,
    mcp,
    memory,
    migrate,
    plans,
    probe,
    resume,
    runs,
    serve,
    tailor,
    verify,
    webhooks,
    write,
)

app = typer.Typer(
    help="Fits a resume to a job posting without inventing anything, and interviews you for it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"tailorbird {version('tailorbird')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


app.command()(tailor.tailor)
app.command()(assess.parse)
app.command()(assess.analyze)
app.command()(assess.score)
app.command()(verify.verify)
app.command()(interview.interview)
app.command()(interview.prepare)
app.command()(grade.grade)
app.add_typer(runs.app, name="runs")
app.add_typer(resume.app, name="resume")
app.add_typer(write.app, name="write")
app.add_typer(applications.app, name="applications")
app.add_typer(candidates.app, name="candidates")
app.add_typer(answers.app, name="answers")
app.add_typer(interviews.app, name="interviews")
app.add_typer(memory.app, name="memory")
app.add_typer(account.app, name="account")
app.command()(doctor.doctor)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.command()(migrate.migrate)
app.command()(probe.probe)
app.add_typer(keys.app, name="keys")
app.add_typer(plans.app, name="plans")
app.add_typer(webhooks.app, name="webhooks")
