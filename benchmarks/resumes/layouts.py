"""Laying a candidate out as paragraphs and tables, which any of the writers can then set."""

import re
from dataclasses import dataclass, field
from random import Random

from benchmarks.resumes.people import Candidate, Stint, load

_MARKED = re.compile(r"([*_^])(.+?)\1|([^*_^]+)")
_PAGES = ("plain", "plain", "left_sidebar", "right_sidebar", "title_gutter", "date_gutter")


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool
    italic: bool
    coloured: bool


@dataclass
class Paragraph:
    """`text` has the marks of patterns.toml. The last of several cells is set flush right."""

    text: str
    scale: float = 1.0
    space_above: float = 2.0
    marker: str = ""
    ruled: bool = False
    centred: bool = False

    @property
    def cells(self) -> list[list[Run]]:
        return [
            [
                Run(m[2] or m[3], m[1] == "*", m[1] == "_", m[1] == "^")
                for m in _MARKED.finditer(cell)
            ]
            for cell in self.text.split("\t")
        ]


@dataclass
class Columns:
    """Side by side; `share` is the left one's part of the width."""

    share: float
    left: list["Block"] = field(default_factory=list)
    right: list["Block"] = field(default_factory=list)


Block = Paragraph | Columns


class Layout:
    """One template, drawn by lot from the patterns of a `split`."""

    def __init__(self, random: Random, candidate: Candidate, split: str, has_columns: bool) -> None:
        self._random, self._person = random, candidate
        self._words = load("content")[candidate.language]
        patterns = load("patterns")[candidate.language][split]
        self._work, self._school = (random.choice(patterns[key]) for key in ("work", "education"))
        self.page = random.choice(_PAGES) if has_columns else "plain"
        self._marker = random.choice(["•", "•", "-", "▪", "1.", ""])
        self._title_mark = random.choice("**^")
        self._title_scale = random.choice([1.0, 1.15, 1.3, 1.5])
        self._capitals = random.random() < 0.5 or not has_columns
        self._ruled = random.random() < 0.5 or self._title_scale == 1

    def blocks(self) -> list[Block]:
        person, words = self._person, self._words
        project = Stint(
            self._random.choice(words["projects"]),
            "",
            "",
            person.jobs[-1].dates,
            "",
            "",
            words["bullets"][:1],
        )
        bodies: dict[str, list[Block]] = {
            "summary": [Paragraph(words["summary"])],
            "work": self._entries(self._work, person.jobs),
            "education": self._entries(self._school, person.schools, narrow="sidebar" in self.page),
            "projects": self._entries("*{employer}*\t{dates}", [project]),
            "skills": self._skills(),
            "extras": [Paragraph(text) for text in self._random.sample(words["extras"], 2)],
        }
        order = list(bodies)
        if self._random.random() < 0.5:
            self._random.shuffle(order)
        if "sidebar" not in self.page:
            sections = [block for key in order for block in self._section(key, bodies[key])]
            return [*self._name(), *self._contact(), *sections]
        side = self._section("contact", [Paragraph(text) for text in self._details()])
        main: list[Block] = []
        for key in order:
            (side if key in ("skills", "education", "extras") else main).extend(
                self._section(key, bodies[key])
            )
        above: list[Block] = []
        self._random.choice([above, main, side])[:0] = self._name()
        is_left = self.page == "left_sidebar"
        return [*above, Columns(0.33, side, main) if is_left else Columns(0.66, main, side)]

    def _name(self) -> list[Block]:
        random, centred = self._random, self._random.random() < 0.4
        lines = [
            Paragraph(random.choice(self._words["document_titles"]), 1.6)
            if random.random() < 0.2
            else None,
            Paragraph(f"*{self._person.name}*", random.choice([1.3, 1.8, 2.2]), centred=centred),
            Paragraph(self._person.jobs[0].title, 1.15, centred=centred)
            if random.random() < 0.5
            else None,
        ]
        return [line for line in lines if line]

    def _details(self) -> list[str]:
        values = [self._person.phone, self._person.email, self._person.jobs[0].place]
        labels = self._words["contact_labels"] if self._random.random() < 0.5 else [""] * 3
        return [label + value for label, value in zip(labels, values, strict=True)]

    def _contact(self) -> list[Block]:
        joined = self._random.choice([" | ", " • ", "\t", "\n", "  "]).join(self._details())
        return [Paragraph(text) for text in joined.split("\n")]

    def _section(self, key: str, body: list[Block]) -> list[Block]:
        text = self._random.choice(self._words["titles"][key])
        text = self._title_mark + (text.upper() if self._capitals else text) + self._title_mark
        if self.page == "title_gutter":
            return [Paragraph(""), Columns(0.24, [Paragraph(text, self._title_scale, 7)], body)]
        return [Paragraph(text, self._title_scale, 13, ruled=self._ruled), *body]

    def _skills(self) -> list[Block]:
        skills = self._person.skills
        comma, colon = ("、", "：") if self._person.language == "zh" else (", ", ": ")
        first, second = self._random.sample(self._words["skill_labels"], 2)
        lines = self._random.choice(
            [
                skills,
                [comma.join(skills)],
                [" • ".join(skills)],
                [
                    f"*{first}{colon}*{comma.join(skills[:3])}",
                    f"*{second}{colon}*{comma.join(skills[3:])}",
                ],
                [f"*{first}*", comma.join(skills[:3]), f"*{second}*", comma.join(skills[3:])],
            ]
        )
        return [Paragraph(text, marker=self._marker if lines is skills else "") for text in lines]

    def _entries(self, pattern: str, stints: list[Stint], narrow: bool = False) -> list[Block]:
        if "{body}" not in pattern:
            pattern += "\n{body}"
        blocks: list[Block] = []
        for previous, stint in zip([None, *stints], stints, strict=False):
            lines = (pattern.replace("\t", "\n") if narrow else pattern).split("\n")
            same_employer = previous and previous.organization == stint.organization
            if (
                same_employer
                and lines[0].startswith("*{employer}*")
                and not re.search("{role}|{dates}", lines[0])
            ):
                lines = lines[1:]
            blocks += self._entry(lines, stint)
        return blocks

    def _entry(self, lines: list[str], stint: Stint) -> list[Block]:
        fields = dict.fromkeys(("employer", "school"), stint.organization)
        fields |= dict.fromkeys(("role", "degree"), stint.title)
        own_cell = re.compile(r"(?:^|\t)[*_^]?{dates}[*_^]?$|^[*_^]?{dates}[*_^]?\t")
        in_gutter = self.page == "date_gutter" and any(map(own_cell.search, lines))
        paragraphs: list[Paragraph] = []
        for line in (own_cell.sub("", line) if in_gutter else line for line in lines):
            if line == "{body}":
                paragraphs += [
                    Paragraph(text, marker=self._marker.replace("1", str(number)))
                    for number, text in enumerate(stint.body, start=1)
                ]
            elif line:
                paragraphs.append(
                    Paragraph(line.format(**fields, dates=stint.dates, place=stint.place))
                )
        paragraphs[0].space_above = 7
        if in_gutter:
            return [Columns(0.2, [Paragraph(stint.dates, space_above=7)], [*paragraphs])]
        return [*paragraphs]
