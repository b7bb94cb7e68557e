"""Turns a posting's text into a Job, with no language model."""

from tailorbird.v1.job_pb2 import REQUIREMENT_KIND_SKILL, Job, Requirement
from tailorbird.v1.progress_pb2 import MAKER_CODE
from tailorbird_common.language.words import detect_language
from tailorbird_common.limits import check_job, check_posting
from tailorbird_scorer.posting.header import read_header
from tailorbird_scorer.posting.items import read_items
from tailorbird_scorer.posting.mistakes import check_is_posting
from tailorbird_scorer.posting.requirements import DUTY, list_requirements
from tailorbird_scorer.posting.sentences import tidy
from tailorbird_scorer.posting.tagger.model import load_tagger

_HEADINGS = {"en": "Requirements\n- ", "zh": "任职要求：\n1、"}


def analyze_posting(name: str, text: str) -> Job:
    """`name` is what an error calls the posting."""
    name = name or "The posting"
    check_posting(name, text)
    text = tidy(text)
    check_is_posting(name, text)
    tags = load_tagger().tag(text)
    header, items = read_header(text, tags), list(read_items(text, tags))
    job = Job(
        # A site's menus may be in another language than the job.
        language=detect_language(" ".join(item.text for item in items) or text),
        title=header.title,
        company=header.company,
        level=header.level,
        requirements=list_requirements(items),
        text=text,
        maker=MAKER_CODE,
    )
    check_job(name, job)
    return job


def read_requirement(text: str) -> list[Requirement]:
    """What a user typed as a requirement. It is never empty; ids and groups are its own."""
    listed = tidy(_HEADINGS[detect_language(text)] + text)
    found = list_requirements(read_items(listed, load_tagger().tag(listed)))
    skill = Requirement(id="r1", name=text, quote=text, kind=REQUIREMENT_KIND_SKILL, required=True)
    return [each for each in found if each.kind != DUTY] or [skill]
