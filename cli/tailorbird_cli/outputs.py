"""Writing exports: never over an input, and never half a file."""

import hashlib
import os
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

import typer

from tailorbird import FORMATS, Reason, RunHandle, TailorbirdError
from tailorbird.v1.document_pb2 import Document
from tailorbird.v1.export_pb2 import Export, ExportOptions
from tailorbird.v1.run_pb2 import Run


@dataclass
class Outputs:
    paths: Sequence[Path]
    options: ExportOptions
    # A path then gives only the folder and the format.
    named_by_job: bool = False
    _written: set[Path] = field(default_factory=set)

    def check(self, inputs: Iterable[Path] = ()) -> None:
        """Refuse a path or a theme before any work is done for it."""
        if self.options.theme:
            _check_theme(self.options.theme)
        existing = [path for path in inputs if path.exists()]
        for path in self.paths:
            if path.suffix.lower().lstrip(".") not in FORMATS:
                endings = ", ".join(f".{extension}" for extension in FORMATS)
                raise typer.BadParameter(f"{path} must end in one of {endings}.", param_hint="-o")
            if path.exists() and any(map(path.samefile, existing)):
                raise _is_input(path)
            if path.is_dir():
                raise _cannot_write(path, "it is a folder")
            if not path.parent.is_dir():
                raise _cannot_write(path, f"there is no folder {path.parent}")

    def flags(self) -> list[str]:
        """The options that ask for these outputs again."""
        words = [word for path in self.paths for word in ("-o", str(path))]
        words += ["--theme", self.options.theme] * bool(self.options.theme)
        words += ["--paper", self.options.paper] * bool(self.options.paper)
        words += ["--track-changes"] * self.options.track_changes
        return words + ["--name-by-job"] * self.named_by_job

    def write(self, handle: RunHandle, run: Run) -> list[tuple[Path, Export]]:
        """All are made before any is written, so a failure leaves the folder as it was."""
        exports = [(path, handle.export(path.suffix, self.options)) for path in self.paths]
        if self.named_by_job:
            exports = [(self._unused(p.parent / Path(e.file.name).name), e) for p, e in exports]
        for path, _ in exports:
            if _is_file_of(path, run.resume) or _is_file_of(path, run.job):
                raise _is_input(path)
        for path, export in exports:
            write_atomically(path, export.file.content)
        return exports

    def _unused(self, path: Path) -> Path:
        """A name that we chose never replaces a file."""
        names = (path.with_stem(f"{path.stem}_{n}") if n > 1 else path for n in count(1))
        unused = next(name for name in names if not name.exists() and name not in self._written)
        self._written.add(unused)
        return unused


def _check_theme(name: str) -> None:
    from tailorbird_common.settings import Settings
    from tailorbird_rewriter.export.theme import find_theme

    # A server may have themes of its own, and only it can say.
    if not Settings.from_environment().target:
        try:
            find_theme(name)
        except TailorbirdError as error:
            raise typer.BadParameter(error.message, param_hint="--theme") from None


def _is_file_of(path: Path, document: Document) -> bool:
    """Compares the name and the content, since the run may have been started in another folder."""
    with suppress(OSError), path.open("rb") as file:
        has_content = hashlib.file_digest(file, "sha256").hexdigest() in document.file_digests
        return has_content and path.name.casefold() == Path(document.name).name.casefold()
    return False


def write_atomically(path: Path, content: bytes, *, is_private: bool = False) -> None:
    """A private file can be read only by its owner, from its first byte."""
    unfinished = path.with_name(f".tailorbird-{secrets.token_hex(4)}")
    try:
        opener = partial(os.open, mode=0o600 if is_private else 0o666)
        with open(unfinished, "xb", opener=opener) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and not is_private:
            unfinished.chmod(path.stat().st_mode)
        unfinished.replace(path)
    except OSError as error:
        raise _cannot_write(path, str(error.strerror).lower()) from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def write_new(path: Path, content: bytes) -> None:
    """The name is claimed first, so that not even a file made meanwhile is replaced."""
    try:
        path.touch(exist_ok=False)
    except OSError as error:
        raise _cannot_write(path, str(error.strerror).lower()) from None
    try:
        write_atomically(path, content)
    except TailorbirdError:
        path.unlink()
        raise


def _is_input(path: Path) -> typer.BadParameter:
    return typer.BadParameter(f"{path} is an input, which is never overwritten.", param_hint="-o")


def _cannot_write(path: Path, cause: str) -> TailorbirdError:
    return TailorbirdError(Reason.CANNOT_EXPORT, f"{path} cannot be written: {cause}.")
