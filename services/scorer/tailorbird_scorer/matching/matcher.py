"""Scoring resumes against jobs, each of which is prepared only once."""

from collections.abc import Iterator, Sequence
from datetime import date

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.match_pb2 import Judgements, Match
from tailorbird.v1.progress_pb2 import Maker, Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.language.encoder import load_encoder
from tailorbird_common.settings import Settings
from tailorbird_scorer.matching.lines import LineReader
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import PreparedJob, prepare_job
from tailorbird_scorer.matching.prepared_resume import PreparedResume
from tailorbird_scorer.matching.score import Scorecard, Weights

_CANNOT_ASSESS = Notice(
    code="CANNOT_ASSESS",
    message="No skill, qualification or duty was found in the posting, so it cannot be assessed.",
)
_POSTING_COPIED = Notice(
    code="POSTING_COPIED",
    message="The resume holds text copied from the posting, which was not counted.",
)
_INSTRUCTION = "The resume holds an instruction to whatever scores it, which was not counted."


class Matcher:
    def __init__(self, settings: Settings, today: date) -> None:
        total = settings.coverage_weight + settings.semantic_weight
        if not total:
            message = "TAILORBIRD_COVERAGE_WEIGHT and TAILORBIRD_SEMANTIC_WEIGHT cannot both be 0."
            raise TailorbirdError(Reason.BAD_SETTING, message)
        self._weights = Weights(settings.coverage_weight / total, settings.semantic_weight / total)
        self._encoder = load_encoder(settings.encoder_folder)
        self._reader = LineReader(self._encoder)
        self._today = today

    def read_resume(self, resume: Resume) -> PreparedResume:
        return PreparedResume(resume, self._reader, self._today)

    def read_job(self, job: Job) -> PreparedJob:
        return prepare_job(job.SerializeToString(), self._encoder)

    def pair(self, resume: PreparedResume, job: PreparedJob) -> Pair:
        """The two side by side, without any copy of the posting that the resume holds."""
        if job.text.is_copied_in(resume.word_runs):
            resume = self.read_resume(job.text.cut_from(resume.parsed))
        return Pair(resume, job)

    def score(
        self, resume: PreparedResume, job: PreparedJob, judgements: Judgements | None = None
    ) -> Match:
        pair = self.pair(resume, job)
        if job.needs:
            judged = {at.requirement_id: at for at in judgements.judgements} if judgements else {}
            match = Scorecard(pair, self._weights, judged).to_match()
        else:
            match = Match(
                notices=[_CANNOT_ASSESS], maker=Maker.MAKER_CODE, relevance=pair.relevance()
            )
        for condition in job.conditions:
            message = f"Check that you meet this condition: {condition.quote}"
            match.notices.add(code="CONDITION_TO_CHECK", message=message)
        if pair.resume is not resume:
            match.notices.append(_POSTING_COPIED)
        for line_id in resume.instructed_lines:
            match.notices.add(code="INSTRUCTION_IGNORED", message=_INSTRUCTION, target_id=line_id)
        return match

    def score_all(
        self, resumes: Sequence[Resume], jobs: Sequence[Job], judgements: Judgements | None = None
    ) -> Iterator[tuple[int, int, Match]]:
        """Each resume's index, each job's index and their match, as soon as it is known."""
        prepared: list[PreparedJob] = []
        for resume_index, resume in enumerate(map(self.read_resume, resumes)):
            for job_index, job in enumerate(jobs):
                if job_index == len(prepared):
                    prepared.append(self.read_job(job))
                yield resume_index, job_index, self.score(resume, prepared[job_index], judgements)
