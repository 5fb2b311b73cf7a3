"""Short meanings in readers' own languages, from `translations/LANG.csv` in a model folder."""

import hashlib
from pathlib import Path

from nativelike.model.errors import ModelError, NativelikeError
from nativelike.model.glossary.entry import LONGEST_MEANING, Entry
from nativelike.model.text.spreadsheet import original_cell
from nativelike.model.text.tables import SURE, read_table

LANGUAGES = {
    "es": "Español",
    "pt-BR": "Português",
    "de": "Deutsch",
    "fr": "Français",
    "ru": "Русский",
    "tr": "Türkçe",
    "ja": "日本語",
    "zh-Hans": "简体中文",
}
COLUMNS = ("id", "english", "translation")
_STAMP = 6
_BY_PREFIX = {code.partition("-")[0]: code for code in LANGUAGES}
_BY_NAME = {name.lower(): code for code, name in LANGUAGES.items()}
_TRADITIONAL = {"hant", "tw", "hk", "mo"}


def language_of(locale: str) -> str | None:
    """One of LANGUAGES, given a tag such as es-419, pt_PT or zh-CN. None for English, and for any other language."""
    first, *rest = locale.strip().lower().partition(".")[0].replace("_", "-").split("-")
    if first == "zh" and "hans" not in rest and _TRADITIONAL.intersection(rest):
        return None
    return _BY_PREFIX.get(first)


def chosen_language(name: str) -> str | None:
    """As `language_of`, for what someone typed: a language that is not offered is refused."""
    name = name.strip().lower()
    if name in ("off", "english") or name.replace("_", "-").partition("-")[0] == "en":
        return None
    if language := _BY_NAME.get(name) or language_of(name):
        return language
    raise NativelikeError(f"there are no translations for {name[:40]!r}; the languages are {', '.join(LANGUAGES)}")


def stamp(meaning: str) -> str:
    """The `english` cell: it ties a translation to the meaning that was translated."""
    return hashlib.sha256(meaning.encode(errors="replace")).hexdigest()[:_STAMP]


class Translations:
    """Each language is read when it is first wanted. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "translations"
        self._tables: dict[str, dict[tuple[str, str], str]] = {}

    def of(self, entry: Entry, language: str | None) -> str | None:
        """None if there is none, or the English has been edited since. Raises ModelError for a damaged file."""
        if language is None:
            return None
        if language not in self._tables:
            self._tables[language] = _read(self._folder / f"{language}.csv")
        return self._tables[language].get((entry.key, stamp(entry.meaning)))


def _read(path: Path) -> dict[tuple[str, str], str]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = file.readlines()
    except FileNotFoundError:
        return {}
    except (OSError, UnicodeError) as error:
        raise ModelError(f"{path}: {getattr(error, 'strerror', 'not UTF-8 text; save it as CSV UTF-8')}") from error
    table = read_table(iter(lines), lambda names: SURE * set(COLUMNS).issubset(names))
    if table is None:
        raise ModelError(f"{path}: no header row with the columns {', '.join(COLUMNS)}")
    found = {}
    for number, cells, _, fault in table.rows:
        row = dict(zip(table.columns, cells, strict=False))
        id_, english, text = (" ".join(original_cell(row.get(name, "")).split()) for name in COLUMNS)
        if fault or len(text) > LONGEST_MEANING:
            raise ModelError(f"{path}:{number}: {fault or f'a translation has over {LONGEST_MEANING} characters'}")
        if text:
            # A spreadsheet drops the leading zeros of a stamp that has only digits.
            found[id_, english.lower().zfill(_STAMP)] = text
    return found
