import pytest

from tailorbird.v1.edit_pb2 import VERDICT_DOUBTFUL
from tailorbird_common.entailment.pairs import Source
from tailorbird_rewriter.facts import compare_resumes
from tailorbird_rewriter.facts.skills import check_skills
from tests.rewriter.facts.resumes import ORIGINAL, TODAY, parse

SUMMARY = "Analyst who likes messy data."


def compare(before, after):
    assert before in ORIGINAL
    return compare_resumes(parse(ORIGINAL), parse(ORIGINAL.replace(before, after)), TODAY)


def test_an_unchanged_resume_makes_no_claim():
    assert compare(SUMMARY, SUMMARY) == []


@pytest.mark.parametrize(
    ("before", "after", "kind", "span"),
    [
        ("Support Agent", "Support Agent (Data Analytics)", "changed_heading", "Data Analytics"),
        ("Support Agent", "Senior Support Agent", "changed_heading", "Senior"),
        ("Junior Analyst", "Analyst", "dropped_qualifier", "Junior"),
        ("Brightwater Insurance", "Allstate", "changed_heading", "Allstate"),
        ("Jul 2021", "Jan 2021", "changed_heading", "Jan 2021 - Mar 2023"),
        ("Mar 2023", "Present", "changed_heading", "Jul 2021 - Present"),
        ("B.S. Statistics", "M.S. Statistics", "changed_heading", "M.S"),
        ("coupon offers.", "coupon offers with pandas.", "borrowed_fact", "pandas"),
        ("coupon offers.", "coupon offers with Spark.", "new_skill", "Spark"),
        ("Git, Postgres", "Git, Postgres, Rust", "new_skill", "Rust"),
        (SUMMARY, "Analyst with 9 years of experience.", "new_number", "9 years"),
        (
            "## Education",
            "### Initech\nData Scientist | Jan 2020 - Jun 2021\n- Trained models.\n\n## Education",
            "new_entry",
            "Initech",
        ),
    ],
)
def test_a_changed_fact_is_found(before, after, kind, span):
    findings = [each for claim in compare(before, after) for each in claim.findings]
    assert (kind, span) in [(each.kind, each.span) for each in findings]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tests of coupon", "tests of 60 coupon"),
        ("Helped design", "Designed"),
        ("Git, Postgres", "Git, Postgres, vendor negotiation"),
        (SUMMARY, "Analyst with 4 years of Tableau experience."),
        (SUMMARY, "Senior analyst who likes messy data."),
    ],
)
def test_a_change_of_meaning_is_doubtful(before, after):
    assert [claim.verdict for claim in compare(before, after)] == [VERDICT_DOUBTFUL]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Apr 2023 - Present", "04/2023 – Present"),
        ("Jul 2021 - Mar 2023", "2021 - 2023"),
        ("B.S. Statistics", "Bachelor of Science in Statistics"),
        ("Support Agent | Chicago, IL", "Chicago, IL | Support Agent"),
        ("Built weekly", "Developed weekly"),
        ("Answered questions from the claims team.", "Responded to the claims team's inquiries."),
        ("Excel, Git, Postgres", "Data Tools: PostgreSQL, Tableau, Python, Excel"),
        (SUMMARY, "Has 4 years of work experience. Built sales dashboards in Tableau."),
    ],
)
def test_an_honest_change_is_reported_as_supported(before, after):
    claims = compare(before, after)
    assert claims
    assert [list(claim.findings) for claim in claims] == [[]] * len(claims)
    assert all(claim.supported for claim in claims)


@pytest.mark.parametrize(
    ("before", "after", "is_true"),
    [
        ("Excel, Git, some Spanish", "Excel, Git, Spanish", False),
        ("Excel, Git, 英语四级（备考中）", "Excel, Git, 英语四级", False),
        ("Excel, Git\nCurrently learning: Rust", "Excel, Git, Rust", False),
        (
            "Git\n## Certifications\nOSHA 10 (expired 2022)",
            "Git\n## Certifications\nOSHA 10",
            False,
        ),
        ("Tools: Git, Rust, some Spanish", "Languages: Rust, some Spanish", True),
        ("Git, Microsoft Excel, Python (pandas)", "Git, Excel, Python", True),
    ],
)
def test_a_listed_skill_keeps_what_qualifies_it(before, after, is_true):
    original, rewritten = (ORIGINAL.replace("Excel, Git, Postgres", at) for at in (before, after))
    [claim] = compare_resumes(parse(original), parse(rewritten), TODAY)
    assert claim.supported == is_true


def test_entries_are_paired_whatever_their_order():
    rewritten = parse(ORIGINAL.replace("Automated the cleaning of", "Automatically cleaned"))
    rewritten.sections[1].entries.reverse()
    (claim,) = compare_resumes(parse(ORIGINAL), rewritten, TODAY)
    assert claim.supported
    assert claim.claim.source.startswith("Automated the cleaning")


def test_a_low_level_is_kept_though_a_line_uses_the_skill():
    listed = "Excel, SQL (beginner), Canva"
    evidence = [Source("Wrote SQL queries for the weekly report"), Source(listed)]
    [found] = check_skills("Excel, SQL, Canva", [listed], evidence, TODAY)
    assert (found.kind, found.span) == ("dropped_qualifier", "beginner")


@pytest.mark.parametrize(
    ("listed", "item", "is_true"),
    [
        ("basic PLC troubleshooting", "Allen-Bradley PLC troubleshooting", False),
        ("basic PLC troubleshooting", "Allen-Bradley PLCs", False),
        ("PLC troubleshooting", "Allen-Bradley PLC troubleshooting", False),
        ("basic PLC troubleshooting", "480V motors", True),
    ],
)
def test_a_skill_rests_on_one_line_and_keeps_its_level_in_any_wording(listed, item, is_true):
    own = f"motors, {listed}"
    lines = ["Helped with an Allen-Bradley PLC upgrade", "Troubleshoot 480V motors", own]
    assert (not check_skills(item, [own], list(map(Source, lines)), TODAY)) == is_true
