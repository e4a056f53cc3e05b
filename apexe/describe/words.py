"""Words that may be known only in part, and what stays known when they are combined."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod

from apexe.core.effects import UNKNOWN, Unknown, Word

ANY_WORDS = Unknown(many=True)
# Holes in `Unknown.like`. They are digits and a letter, so that text with them still parses.
DIGITS, DIGITS_OR_NOTHING, NAME_OR_NOTHING = "\U0001d7f6", "\U0001d7ec", "\U0001d427"
NUMBER = Unknown(like=DIGITS)
PRINTED_NUMBER = Unknown(like=DIGITS_OR_NOTHING)
PRINTED_NAME = Unknown(like=NAME_OR_NOTHING)
MAX_ALTERNATIVES = 256


def alternatives(word: Word) -> tuple[str, ...] | None:
    return (word,) if isinstance(word, str) else word.among


def stand_in(word: Word) -> str | None:
    return word if isinstance(word, str) else word.like


def start_of(word: Word) -> str:
    return word if isinstance(word, str) else word.prefix


def is_many(word: Word) -> bool:
    return isinstance(word, Unknown) and word.many


def one_of(texts: Iterable[str], many: bool = False) -> Word:
    distinct = tuple(dict.fromkeys(texts))
    if len(distinct) == 1 and not many:
        return distinct[0]
    first, last = min(distinct, default=""), max(distinct, default="")
    shared = next((n for n, char in enumerate(first) if char != last[n]), len(first))
    return Unknown(first[:shared], many, distinct)


def either(one: Word, other: Word) -> Word:
    if one == other:
        return one
    many = is_many(one) or is_many(other)
    first, second = alternatives(one), alternatives(other)
    if first is not None and second is not None and len(first + second) <= MAX_ALTERNATIVES:
        return one_of(first + second, many)
    if is_number(one) and is_number(other):
        return number_like(one, other)
    return ANY_WORDS if many else UNKNOWN


def is_number(word: Word) -> bool:
    texts = alternatives(word) or [stand_in(word)]
    return all(text is not None and (text.lstrip("-").isdecimal() or not text) for text in texts)


def number_like(*numbers: Word) -> Word:
    texts = [text for each in numbers for text in alternatives(each) or [stand_in(each)]]
    return PRINTED_NUMBER if "" in texts or DIGITS_OR_NOTHING in texts else NUMBER


def concat(parts: Sequence[Word]) -> Word:
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts):
        return "".join(texts)
    parts = [part for part in parts if part != ""]
    if len(parts) == 1:
        return parts[0]
    many = any(map(is_many, parts))
    choices = [each for each in map(alternatives, parts) if each is not None]
    if len(choices) == len(parts) and not many and prod(map(len, choices)) <= MAX_ALTERNATIVES:
        return one_of(map("".join, product(*choices)))
    first = next(index for index, part in enumerate(parts) if isinstance(part, Unknown))
    likes = [each for each in map(stand_in, parts) if each is not None]
    like = "".join(likes) if len(likes) == len(parts) else None
    return Unknown("".join(map(start_of, parts[: first + 1])), many, like=like)


def joined(words: Sequence[Word], separator: str = " ") -> Word:
    """One word, however many each of these stands for."""
    if len(words) == 1 and not is_many(words[0]):
        return words[0]
    whole = concat([part for word in words for part in (separator, word)][1:])
    return UNKNOWN if is_many(whole) else whole


def transform(word: Word, change: Callable[[str], str]) -> Word:
    texts = alternatives(word)
    if texts is None:
        return ANY_WORDS if is_many(word) else UNKNOWN
    return one_of(map(change, texts), is_many(word))


def substitute(template: Word, marker: str, value: Word) -> Word:
    if isinstance(template, Unknown):
        return template if template.like and marker not in template.like else UNKNOWN
    return concat([part for piece in template.split(marker) for part in (value, piece)][1:])


def lines_of(text: Word) -> Word:
    """Some of the text's lines."""
    if isinstance(text, str) or (text.among is not None and not text.many):
        texts = alternatives(text) or ()
        return one_of(["", *(line for each in texts for line in each.split("\n"))], many=True)
    return text if text.among or text.beneath or text.like else UNKNOWN
