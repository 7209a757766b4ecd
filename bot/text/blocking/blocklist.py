"""Finds blocked words and phrases, however they are spelled.

An entry is a row of terms. A term is a word, an emoji or a character of a spaceless script, and
may hold `*` for any letters. A `*` between two terms is any one word.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from bot.text.blocking.lookalikes import in_latin, unaccented
from bot.text.blocking.spellings import pieces, readings, spellings, visible

_ANY = "*"
_NO_WILDCARD = re.compile(r"\*{2,}")  # `d**n` is censored, and `**darn**` is bold
_FEWEST_FIXED = 2  # `a*` would block a tenth of all words
_SHORTEST_WITH_PLURAL = 3  # `his` is no plural of `hi`
_SHORTEST_TWIN = 4  # a shorter Russian word often has the shape of an English one
_ANCHOR = 4  # letters by which a term with a wildcard is looked up

_Entry = tuple[str, ...]


def entry_key(phrase: str) -> str:
    """The same for phrases that are the same entry, and empty for one that is no entry."""
    return " ".join(_terms(visible(phrase).casefold()))


class Blocklist:
    """Build one and keep it: making it takes far longer than asking it."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        # Entries by their longest term, with its place, and terms by each way to write them.
        self._entries: dict[str, list[tuple[_Entry, int]]] = defaultdict(list)
        self._terms: dict[str, list[str]] = defaultdict(list)
        self._wildcards: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        entries = {entry for phrase in phrases for entry in _entries(phrase) if entry}
        for entry in entries:
            longest = max(entry, key=lambda term: len(term.replace(_ANY, "")))
            self._entries[longest].append((entry, entry.index(longest)))
        for term in {term for entry in entries for term in entry} - {_ANY}:
            for form in _forms(term):
                if _is_wild(form):
                    fixed = max(form.split(_ANY), key=len)
                    self._wildcards[fixed[:_ANCHOR]].append((fixed, form, term))
                else:
                    self._terms[form].append(term)
        self._anchor_sizes = set(map(len, self._wildcards))

    def __bool__(self) -> bool:
        return bool(self._entries)

    def blocks(self, text: str) -> bool:
        """Whether the text holds an entry."""
        if not self._entries:
            return False
        if text.isascii() and text.isalnum():
            return self._holds([self._terms_of(text)])
        known: dict[str, list[str]] = {}
        for reading in readings(text):
            for piece in reading:
                if piece not in known:
                    known[piece] = self._terms_of(piece)
            if self._holds([known[piece] for piece in reading]):
                return True
        return False

    def _terms_of(self, piece: str) -> list[str]:
        terms: list[str] = []
        for word in spellings(piece):
            terms += self._terms.get(word, ())
            if self._wildcards:
                terms += self._wild_terms_of(word)
        return terms

    def _wild_terms_of(self, word: str) -> list[str]:
        anchors = {
            word[at : at + size]
            for size in self._anchor_sizes
            for at in range(len(word) - size + 1)
        }
        return [
            term
            for anchor in self._wildcards.keys() & anchors
            for fixed, form, term in self._wildcards[anchor]
            if fixed in word and fnmatchcase(word, form)
        ]

    def _holds(self, row: list[list[str]]) -> bool:
        """Whether neighbouring pieces, each given as the terms that it spells, make an entry."""
        return any(row) and any(
            _fits(entry, row, at - place)
            for at, terms in enumerate(row)
            for term in terms
            for entry, place in self._entries.get(term, ())
        )


def _fits(entry: _Entry, row: list[list[str]], start: int) -> bool:
    return 0 <= start <= len(row) - len(entry) and all(
        term == _ANY or term in row[at] for at, term in enumerate(entry, start)
    )


def _entries(phrase: str) -> Iterator[_Entry]:
    """What a phrase blocks: its words with and without wildcards, and run together."""
    text = visible(phrase).casefold()
    words = tuple(pieces(text))
    yield words
    if _ANY in text:
        yield _terms(text)
    elif len(words) > 1:
        yield ("".join(words),)


def _terms(text: str) -> _Entry:
    terms = []
    for term in pieces(_NO_WILDCARD.sub(" ", text), starred=True):
        too_wide = term != _ANY and len(term.replace(_ANY, "")) < _FEWEST_FIXED
        terms += pieces(term) if too_wide else [term]
    words = [at for at, term in enumerate(terms) if term != _ANY]
    return tuple(terms[words[0] : words[-1] + 1]) if words else ()


def _is_wild(term: str) -> bool:
    return _ANY in term and term != "*\u20e3"  # the keycap emoji


def _forms(term: str) -> set[str]:
    forms = {term}
    if not term.isascii():
        forms.add(unaccented(term))
        latin = in_latin(unaccented(term)).casefold()
        if len(latin) >= _SHORTEST_TWIN or not latin.isascii():
            forms.add(latin)
    return forms.union(*map(_plurals, forms))


def _plurals(word: str) -> list[str]:
    if len(word) < _SHORTEST_WITH_PLURAL or not (word[-1].isascii() and word[-1].isalpha()):
        return []
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return [word + "es"]
    if word.endswith("o"):
        return [word + "s", word + "es"]
    if word.endswith("y") and word[-2] not in "aeiou":
        return [word + "s", word[:-1] + "ies"]
    return [word + "s", word + "z"]
