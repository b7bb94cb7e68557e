"""A made-up candidate: what their resume must be read to say."""

import calendar
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any


@dataclass(frozen=True)
class Stint:
    """A job or a degree. Dates are as the parser should give them; an open end is empty."""

    organization: str
    title: str
    place: str
    dates: str
    start: str
    end: str
    body: list[str]


@dataclass(frozen=True)
class Candidate:
    language: str
    name: str
    email: str
    phone: str
    jobs: list[Stint]
    schools: list[Stint]
    skills: list[str]


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def invent_candidate(random: Random, language: str) -> Candidate:
    words = load("content")[language]
    clock = _Clock(random, words)
    employers = random.sample(words["employers"], random.randint(2, 6))
    if random.random() < 0.3:
        employers[1] = employers[0]
    jobs = [
        Stint(
            employer,
            role,
            random.choice(words["places"]),
            *clock.earlier_period(),
            random.sample(words["bullets"], random.choice([0, 1, 2, 3, 3, 4, 5])),
        )
        for employer, role in zip(employers, random.sample(words["roles"], 6), strict=False)
    ]
    schools = [
        Stint(
            school,
            random.choice(words["degrees"]),
            random.choice(words["places"]),
            *clock.earlier_period(),
            random.sample(words["school_notes"], random.randint(0, 2)),
        )
        for school in random.sample(words["schools"], random.randint(1, 2))
    ]
    name, phone = random.choice(words["names"]), random.choice(words["phones"])
    email = f"hello{random.randint(1, 99)}@example.com"
    return Candidate(language, name, email, phone, jobs, schools, random.sample(words["skills"], 6))


class _Clock:
    """Gives periods that go back in time, all written one way."""

    def __init__(self, random: Random, words: dict[str, Any]) -> None:
        self._random = random
        self._form: str = random.choice(words["date_forms"])
        self._mark: str = random.choice(words["range_marks"])
        self._present: str = random.choice([*words["present"], ""])
        self._month = 2025 * 12

    def earlier_period(self) -> tuple[str, str, str]:
        """As written, and then its start and its end."""
        last, end = (self._present, "") if self._present else self._date()
        self._present = ""
        self._month -= self._random.randint(13, 40)
        first, start = self._date()
        self._month -= 1
        return f"{first}{self._mark}{last}", start, end

    def _date(self) -> tuple[str, str]:
        year, month = self._month // 12, self._month % 12 + 1
        name = calendar.month_name[month]
        parts = {"y": year, "yy": f"{year % 100:02}", "m": month, "mm": f"{month:02}"}
        written = self._form.format(**parts, month=name, mon=name[:3])
        return written, f"{year}-{month:02}" if "{m" in self._form else str(year)
