"""Reading the ZIP files that course systems and students make."""

import io
import re
import zipfile
from pathlib import Path

from nnteach._course import is_stray

_MOST_FILES = 20_000


def open_zip(file: Path | bytes, megabytes: float, encoding: str | None = None) -> zipfile.ZipFile:
    """A ZIP whose every file can be read. Its names are taken to be in `encoding` unless it says UTF-8."""
    try:
        archive = zipfile.ZipFile(
            io.BytesIO(file) if isinstance(file, bytes) else file, metadata_encoding=encoding
        )
        if (
            sum(entry.file_size for entry in archive.filelist) > megabytes * 1e6
            or len(archive.filelist) > _MOST_FILES
        ):
            problem = (
                f"it holds over {megabytes:,g} MB or {_MOST_FILES:,} files. Download the class in parts."
            )
        elif damaged := archive.testzip():
            problem = f"{damaged} in it is damaged. Download it again."
        else:
            return archive
        archive.close()
    except Exception as error:  # Each way of packing has errors of its own.
        problem = f"it cannot be read as a ZIP file ({error}). Check its name, or download it again."
    raise ValueError(problem)


def safe_name(name: str) -> str:
    """A name for one file or folder that every system takes, and that leads nowhere else."""
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name).strip(". ") or "_"
    name = re.sub(
        r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", "_", name
    )  # Windows keeps these for devices.
    return name.encode(errors="replace")[-200:].decode(errors="ignore")


def entry_path(name: str) -> Path | None:
    """Where an entry belongs, always below the folder it is put in. None for a folder or a stray file."""
    parts = [part for part in re.split(r"[/\\]", name) if part.strip(". ")]
    if not parts or name.endswith(("/", "\\")) or any(map(is_stray, parts)):
        return None
    return Path(*map(safe_name, parts))
