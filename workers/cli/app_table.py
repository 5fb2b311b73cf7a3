"""The glossary as the table that the Reddit app carries. `deploy/reddit-app/src/glossary/table.ts` reads it.

The app may hold nothing that was counted or fitted on Reddit's text. The order of a form's senses in the glossary was,
so the table is sorted by rating. Rows are strings, which the app splits only when it needs them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polib

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.patterns import OBJECTS, OWNERS, Pattern, Shape, first_words, patterns
from nativelike.model.glossary.translations import LANGUAGES, Translations
from nativelike.model.glossary.words import ADJECTIVE, NOUN, RESPELT, SAME, VERB
from nativelike.model.text.dictionary import GRAMMAR_WORDS, inflections, is_ordinary, lemmas
from nativelike.workers.answers.language import CATALOGUES
from nativelike.workers.answers.offence import may_offend

FORMAT = 1
_INFLECTS = {"v": VERB, "n": NOUN, "adj": ADJECTIVE}
_KINDS = {"noun": NOUN, "verb": VERB, "adj": ADJECTIVE, "adv": "r"}
_GAPS = dict.fromkeys(OWNERS, "owner") | dict.fromkeys(OBJECTS, "something")
_GAPS |= {"someone": "someone", "somebody": "someone", "a": "a", "an": "a", "the": "the", "-": "-", '"': "-", "'": "-"}
_OTHER_TOKENS = """upon onto into around towards till til arse arses arsed grey tyre tyres cheque plough mould kerb
defence offence centre & n myself yourself himself herself itself ourselves yourselves themselves u ur ya yer em thru
it's that's he's she's there's what's i'm you're we're they're isn't aren't wasn't weren't ain't don't doesn't didn't
can't won't couldn't wouldn't shouldn't haven't hasn't dont doesnt didnt cant isnt im never cannot
1 2 3 4 5 6 7 8 9 10"""
"""Words that stand for others, and that no rule below derives from them."""


def app_table(folder: Path) -> dict[str, Any]:
    """Of a model folder. Raises ModelError."""
    entries = sorted(Glossary.load(folder).entries, key=lambda e: (e.form, -e.rated.often, -e.rated.worth, e.key))
    wordings = _wordings(entries)
    translations = Translations(folder)
    return {
        "format": FORMAT,
        "senses": [_sense(entry) for entry in entries],
        "index": _index(wordings),
        "words": _words(wordings),
        "languages": {
            code: {
                "name": name,
                "meanings": "\n".join(f"{e.key}\t{text}" for e in entries if (text := translations.of(e, code))),
                "messages": {m.msgid: m.msgstr for m in _catalogue(code)},
            }
            for code, name in LANGUAGES.items()
        },
    }


def _catalogue(language: str) -> list[polib.POEntry]:
    return polib.pofile(str(CATALOGUES / f"{language}.po")).translated_entries()


def _sense(entry: Entry) -> str:
    rating = "".join(str(int(chance * 10)) for chance in entry.rated)
    lists = (";".join(items) for items in (entry.regions, entry.tags, entry.variants))
    cells = (entry.key, entry.form, entry.meaning, entry.pos, rating, *lists, entry.plain, entry.example)
    return "\t".join(" ".join(cell.split()) for cell in (*cells, "!" * may_offend(entry))).rstrip("\t")


def _wordings(entries: Sequence[Entry]) -> dict[tuple[Pattern, str, str], list[int]]:
    """The senses of each whole or joined pattern, by its part of speech and the words that it needs in capitals."""
    found = defaultdict(list)
    for number, entry in enumerate(entries):
        for wording in (entry.form, *entry.variants):
            capitals = " ".join(word for word in re.split("[ -]", wording) if word.isupper())
            for first in dict.fromkeys(first_words(wording)):
                for pattern in patterns(wording, first, verb=False):
                    if pattern.shape is Shape.WHOLE or (pattern.shape is Shape.JOINED and _is_solid(pattern, wording)):
                        found[_distinct(pattern, wording), entry.pos, capitals].append(number)
    return found


def _distinct(pattern: Pattern, wording: str) -> Pattern:
    """Undoes a spelling that would make a rare word a common one: "b'y" is not "by", nor "onto" any "on"."""
    written = wording.split()
    rare = [w for w in written if w in ("into", "onto", "til") or (len(written) == 1 and "'" in w[1:-1])]
    kept = {common: w for w in rare if is_ordinary(common := lexicon.spelling(w)) and common not in written}
    return replace(pattern, words=tuple(kept.get(word, word) for word in pattern.words))


def _is_solid(pattern: Pattern, wording: str) -> bool:
    """Is it a compound that people write as one word, and that is no other word?"""
    return len(pattern.words) == 1 and not any(pattern.gaps) and not is_ordinary(pattern.words[0]) and len(wording) > 6


def _index(wordings: dict[tuple[Pattern, str, str], list[int]]) -> dict[str, str]:
    """Each pattern stands under the one of its words that the fewest others have."""
    uses = Counter(word for pattern, *_ in wordings for word in pattern.words)
    lines = defaultdict(list)
    for (pattern, _, capitals), numbers in wordings.items():
        parts = []
        for gap, word in zip(pattern.gaps, (*pattern.words, ""), strict=True):
            parts += [*("@" + _GAPS.get(token, ",") for token in gap), word]
        line = f"{' '.join(parts).strip()}\t{' '.join(map(str, dict.fromkeys(numbers)))}\t{capitals}"
        lines[min(pattern.words, key=uses.__getitem__)].append(line.rstrip("\t"))
    return {word: "\n".join(own) for word, own in sorted(lines.items())}


def _words(wordings: dict[tuple[Pattern, str, str], list[int]]) -> dict[str, str]:
    """For each token, its parts of speech in the dictionary, and each fixed word that it can be a form of, and how."""
    ways: dict[str, set[str]] = defaultdict(set)
    for pattern, pos, _ in wordings:
        for place, word in enumerate(pattern.words):
            head = place == (pattern.words[0] == "not") or "-" in pattern.gaps[place]
            inflects = pos in _INFLECTS and (pos != "v" or head)
            ways[word] |= {_INFLECTS[pos]} if inflects and pattern.shape is Shape.WHOLE else set()
            if pos == "n" and place == len(pattern.words) - 1:
                # A compound noun easily becomes a verb: "white knighting".
                ways[word] |= {NOUN, VERB} if place == 1 else {NOUN}
    tokens = {token for word, hows in ways.items() for token in _spellings(word, hows)}
    table = {}
    for token in sorted(tokens | GRAMMAR_WORDS | {*_OTHER_TOKENS.split()}):
        # The main matcher has the last word on what a token can stand for, so the app's is never the looser.
        own = lexicon.readings(token)
        links = [
            f"{word}:{how if word in own else RESPELT + how}"
            for word, how in sorted(lexicon.phrase_readings(token).items())
            if word in ways and word != token and not {SAME, RESPELT, NOUN, VERB, ADJECTIVE}.isdisjoint(how)
        ]
        kinds = "g" if token in GRAMMAR_WORDS else "".join(_KINDS.get(kind, "") for kind in lemmas(token))
        if links or kinds:
            table[token] = " ".join([kinds, *links])
    return table


def _spellings(word: str, hows: set[str]) -> Iterator[str]:
    british = re.sub(r"(?<=\w{3})or(?=s?$)", "our", re.sub(r"(?<=\w{3})ize$", "ise", word))
    for base in {word, british} if is_ordinary(british) or word.endswith("ize") else {word}:
        yield base
        for kind, how in _KINDS.items():
            listed = [form for forms in inflections(base, kind) for form in forms]
            forms = listed or (_regular(base, how) if how in hows else [])
            yield from forms
            if how == VERB and VERB in hows:
                yield from (form[:-1] for form in forms if form.endswith("ing"))


def _regular(word: str, how: str) -> list[str]:
    """The forms of a word that the dictionary lacks as this part of speech."""
    if not word.isalpha():
        return []
    soft = word[:-1] + "i" if re.search("[^aeiou]y$", word) else word
    plural = soft + "es" if soft != word or word.endswith(("s", "x", "z", "sh", "ch")) else word + "s"
    doubled = [word + word[-1]] if re.search("[^aeiou][aeiou][^aeiouwxy]$", word) else []
    # Only the stress tells "gatekeeping" and "yapping" apart, but a word of one syllable always doubles.
    plain = [] if doubled and len(re.findall("[aeiouy]+", word)) == 1 else [re.sub("(?<!e)e$", "", word)]
    stems = [*doubled, *plain]
    if how == VERB:
        past = [soft + "ed"] if soft != word else [stem.removesuffix("e") + "ed" for stem in stems]
        return [plural, *past, *(stem + "ing" for stem in stems)]
    if how == ADJECTIVE:
        return [soft + "er", soft + "est"] if soft != word else []
    return [plural]
