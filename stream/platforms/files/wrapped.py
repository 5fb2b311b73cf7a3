"""Finding the records in a JSON value: itself, its items, or the one list of records that it wraps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from nativelike.model import NativelikeError
from nativelike.stream.parsing import Parser
from nativelike.stream.platforms.files.json_values import Long

_SAMPLE = 20
_DEEPEST = 4


@dataclass(frozen=True)
class Listing:
    key: str
    about: Mapping[str, Any]
    """The other members of the object that holds the list."""
    items: Iterator[Any]


def listings(value: Any, name: str, parser: Parser) -> Iterator[Listing]:
    """Several only if they have one key, as each chat's `messages` do in a whole Telegram account."""
    if (items := _items(value)) is not None:
        yield Listing("", {}, items)
        return
    found = _search(value, parser, 0)
    key = None
    for listing in found if isinstance(value, Long) else _of_one_key(list(found), name):
        if key not in (None, listing.key):
            raise _ambiguous(name, [str(key), listing.key])
        key = listing.key
        yield listing
    if key is None:
        yield _as_it_is(value, name, parser)


def wraps_records(value: Any, parser: Parser) -> bool:
    return any(_search(value, parser, 0))


def _of_one_key(found: list[Listing], name: str) -> list[Listing]:
    if len(keys := list(dict.fromkeys(listing.key for listing in found))) > 1:
        raise _ambiguous(name, keys)
    return found


def _ambiguous(name: str, keys: list[str]) -> NativelikeError:
    named = " and ".join(repr(key[:40]) for key in keys[:5])
    return NativelikeError(f"{name}: {named} each hold a list of records; save the one to read in a file of its own")


def _as_it_is(value: Any, name: str, parser: Parser) -> Listing:
    """Nothing in it has text. A lone list is still its records, of which the parser can say what each lacks."""
    if isinstance(value, Long):
        raise NativelikeError(f"{name}: too long for one record, and wraps no list with text; try --field text=NAME")
    if isinstance(value, dict) and not parser.has_text(value) and "title" not in value:
        lists = [(key, own) for key, own in value.items() if isinstance(own, list)]
        if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0][1]):
            return Listing(lists[0][0], value, iter(lists[0][1]))
    return Listing("", {}, iter([value]))


def _items(value: Any) -> Iterator[Any] | None:
    if isinstance(value, Long):
        return value.parts if value.kind is list else None
    return iter(value) if isinstance(value, list) else None


def _search(value: Any, parser: Parser, depth: int) -> Iterator[Listing]:
    if isinstance(value, Long) and value.kind is dict:
        about, members = {}, value.parts
    elif isinstance(value, dict) and not parser.is_record(value):
        about, members = dict(value), iter(value.items())
    else:
        return
    if depth > _DEEPEST:
        return
    for key, member in members:
        if (items := _items(member)) is None:
            about[key] = member
            yield from _search(member, parser, depth + 1)
            continue
        sample = []
        for item in islice(items, _SAMPLE):
            sample.append(item)
            if isinstance(item, Long) or _has_text(item, parser):
                break
        if sample and _has_text(sample[-1], parser):
            yield Listing(str(key), about, chain(sample, items))
        else:
            for item in chain(sample, items):
                yield from _search(item, parser, depth + 1)


def _has_text(item: Any, parser: Parser) -> bool:
    return isinstance(item, dict) and parser.has_text(item)
