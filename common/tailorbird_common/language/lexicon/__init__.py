"""Words and patterns that are kept in one file for each language, such as en.toml and zh.toml."""

from pathlib import Path
from typing import Any

from tailorbird_common.data_files import read_toml


class Lexicon:
    """A folder of such files. Write with `of`; read with the rest, as a text may mix languages."""

    def __init__(self, folder: Path) -> None:
        self.languages = {path.stem: read_toml(path) for path in sorted(folder.glob("*.toml"))}

    def of(self, language: str) -> dict[str, Any]:
        """English for a language that has no file."""
        return self.languages.get(language, self.languages["en"])

    def merged(self, table: str) -> dict[str, list[Any]]:
        """Each key of a table, with its values in all languages as one flat list."""
        merged: dict[str, list[Any]] = {}
        for tables in self.languages.values():
            for key, value in tables.get(table, {}).items():
                merged.setdefault(key, []).extend(value if isinstance(value, list) else [value])
        return merged

    def word_lists(self, table: str) -> dict[str, tuple[str, ...]]:
        """For a table of lists that are written with commas between their items."""
        joined = {key: ",".join(lists) for key, lists in self.merged(table).items()}
        return {key: tuple(map(str.strip, listed.split(","))) for key, listed in joined.items()}

    def words(self, name: str) -> tuple[str, ...]:
        return self.word_lists("words")[name]

    def regex(self, name: str) -> str:
        """A group that matches the named pattern, for use in a larger pattern."""
        return f"(?:{'|'.join(self.merged('patterns')[name])})"


LEXICON = Lexicon(Path(__file__).parent)
