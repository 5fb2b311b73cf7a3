"""The INLI shared task's formats: an XML file for each writer, and lines of `<file name><TAB><code>`."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from defusedxml import DefusedXmlException, ElementTree

from nativelike.model.errors import NativelikeError
from nativelike.model.l1.documents import Document
from nativelike.model.results import MAX_CHARACTERS

CODES = {"bengali": "BE", "hindi": "HI", "kannada": "KA", "malayalam": "MA", "tamil": "TA", "telugu": "TE"}
LARGEST_FILE_BYTES = 2_000_000
_CODE_IN_NAME = re.compile(rf"(?i)({'|'.join(CODES.values())})[-_\d]")


def code(label: str) -> str:
    """The task's code for one of its six languages. Any other label stays as it is."""
    return CODES.get(label.lower(), label)


def respell(labels: Iterable[str], known: Iterable[str]) -> list[str]:
    """Each label as `known` first spells it, so that `TA`, `tamil` and `Tamil` are one language."""
    spellings = {_plain(label): label for label in reversed(list(known))}
    return [spellings.get(_plain(label), label) for label in labels]


def _plain(label: str) -> str:
    return code(unicodedata.normalize("NFKC", label)).casefold()


def read_folder(folder: Path, key: Path | None = None) -> tuple[list[Document], list[str]]:
    """A document for each XML file under `folder`, and a one-line error for each that cannot be read.

    The label is the file's line in `key` if that is given; otherwise its subfolder, or a code that starts its name.
    """
    paths = sorted(p for p in folder.rglob("*.[xX][mM][lL]") if p.is_file() and not p.name.startswith("."))
    if not paths:
        raise NativelikeError(f"{folder}: no .xml files in it")
    labels = _read_key(key) if key else None
    documents, errors = [], []
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if labels is not None:
            label = labels.get(name) or labels.get(path.name) or labels.get(path.stem)
        elif path.parent != folder:
            label = path.parent.name
        else:
            label = match[1].upper() if (match := _CODE_IN_NAME.match(name)) else None
        try:
            if not name.isprintable():
                raise ValueError("the file's name has a character that cannot be printed")
            documents.append(Document(name, _read_text(path), label))
        except DefusedXmlException:
            errors.append(f"{path}: XML that declares entities is not read")
        except ElementTree.ParseError as error:
            errors.append(f"{path}: not valid XML: {error}")
        except (OSError, ValueError, LookupError) as error:
            errors.append(f"{path}: {getattr(error, 'strerror', None) or error}")
    return documents, errors


def _read_text(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise ValueError(f"the file is over the limit of {LARGEST_FILE_BYTES:,} bytes")
    text = "\n".join(part.strip() for part in ElementTree.parse(path).getroot().itertext() if part.strip())
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return text


def _read_key(path: Path) -> dict[str, str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise NativelikeError(f"{path}: cannot be read as UTF-8 text: {error}") from error
    labels: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        cells = [cell.strip().strip('"') for cell in line.strip().split("\t")]
        if not any(cells):
            continue
        if len(cells) != 2:
            raise NativelikeError(f"{path}:{number}: expected a file name, a tab and a label")
        if labels.setdefault(cells[0], cells[1]) != cells[1]:
            raise NativelikeError(f"{path}:{number}: {cells[0]} already has the label {labels[cells[0]]}")
    return labels
