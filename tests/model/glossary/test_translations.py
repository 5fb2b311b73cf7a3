from dataclasses import replace

import pytest

from nativelike.model import ModelError, NativelikeError
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.translations import LANGUAGES, Translations, chosen_language, language_of
from nativelike.model.manifest import SHIPPED

ENTRY = Entry("knackered", "very tired", id="k1")
STAMP = "9027f3"


def folder_with(tmp_path, text):
    (tmp_path / "translations").mkdir()
    (tmp_path / "translations/es.csv").write_bytes(text.encode())
    return Translations(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        f'id,english,translation\nk1,{STAMP},"agotado, rendido"\n',
        f"\ufeffSpanish\r\n\r\nTranslation;ID;English\r\nagotado, rendido ;k1;{STAMP.upper()}\r\n;;\r\n",
    ],
)
def test_a_translation_lasts_until_its_english_is_edited(tmp_path, text):
    translations = folder_with(tmp_path, text)
    assert translations.of(ENTRY, "es") == "agotado, rendido"
    assert translations.of(replace(ENTRY, meaning="broken"), "es") is None
    assert translations.of(ENTRY, "de") is translations.of(ENTRY, None) is None


@pytest.mark.parametrize(("text", "cause"), [("a,b\n", "no header"), ("id,english,translation\nk1,0,a,b\n", "csv:2")])
def test_a_damaged_file_is_named(tmp_path, text, cause):
    with pytest.raises(ModelError, match=cause):
        folder_with(tmp_path, text).of(ENTRY, "es")


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_shipped_file_can_be_read_and_translates_something(language):
    translations = Translations(SHIPPED)
    translated = any(translations.of(entry, language) for entry in Glossary.shipped().entries)
    assert translated == (SHIPPED / "translations" / f"{language}.csv").exists()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_expressions_that_the_manual_shows_have_examples_and_translations(language):
    shown = {"ballpark figure", "fob someone off", "pipe dream", "knackered"}
    entries = [entry for entry in Glossary.shipped().entries if entry.form in shown]
    translations = Translations(SHIPPED)
    assert {entry.form for entry in entries} == shown
    assert all(entry.example and translations.of(entry, language) for entry in entries)


def test_locales_give_a_language_only_if_it_is_theirs():
    locales = ["es-419", "pt_PT.UTF-8", "DE", "zh-CN", "zh-Hans-HK", "zh-TW", "zh-Hant", "en-GB", "uk", ""]
    assert list(map(language_of, locales)) == ["es", "pt-BR", "de", "zh-Hans", "zh-Hans", *[None] * 5]
    assert list(map(chosen_language, ["Deutsch", "pt", "en-US", "off"])) == ["de", "pt-BR", None, None]
    with pytest.raises(NativelikeError, match="es, pt-BR, de"):
        chosen_language("klingon")
