"""A resume as JSON Resume."""

import json

from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.resume.json_resume import to_json_resume
from tailorbird_rewriter.export.theme import Design


def write(resume: Resume, original: Resume, design: Design) -> tuple[bytes, list[Notice]]:
    text = json.dumps(to_json_resume(resume), ensure_ascii=False, indent=2)
    return f"{text}\n".encode(), []
