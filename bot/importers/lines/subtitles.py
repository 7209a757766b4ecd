"""Subtitles: SubRip, WebVTT and SubStation Alpha."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from bot.importers.inputs import Contents, Input
from bot.importers.lines import script
from bot.importers.prose.sentences import ENDS_SENTENCE
from bot.model import Message, Style, stand_in_id

SOUNDS = "sounds and credits"

_KINDS = {
    "vtt": re.compile(r"WEBVTT\b"),
    "srt": re.compile(r"(\d+\s+)?\d\d?:\d\d:\d\d[,.]\d+ ?-->"),
    "ass": re.compile(r"\[Script Info\]", re.IGNORECASE),
}
_BATCH = 200  # cues that pysubs2 is given at once, since it holds them all
_LONGEST_CUE = 2000  # characters; a longer one is a drawing, or not a cue
_LONGEST_SPEECH = 300  # characters: cues are joined up to this length
_VOICE = re.compile(r"<v[\w.-]* ([^<>]+)>|^([A-Z][A-Z0-9 .'#]{1,24}):(?: |$)")
_TIMES = re.compile(r"\s*[\d:]{4,12}[,.]\d{1,3}\s*-->")
_WORD_TIME = re.compile(r"<[\d:.]{9,12}>")
_TAG = re.compile(r"</?\w[^<>]*>")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|[♪♫]")
_NEW_SPEAKER = re.compile(r"(?:[-–—]|>>)(?!-)\s*")
_CREDIT = re.compile(
    r"\b(subtitle[sd]|sync(ed)?|captions|captioning|corrections|ripped) by\b|www\.|opensubtitles",
    re.IGNORECASE,
)


def kind_of(head: str) -> str | None:
    return next((kind for kind, start in _KINDS.items() if start.match(head)), None)


def read(given: Input, kind: str) -> Contents:
    messages = _messages(given, _speeches(given, _captions(given, kind)))
    sample = list(islice(messages, _BATCH))
    messages = chain(sample, messages)
    # The transcript of a meeting names each speaker as a play does.
    if cast := script.cast_of([message.text for message in sample]):
        messages = script.speeches(messages, cast, given.skipped)
    return Contents("subtitles", Style.LINES, messages)


def _messages(given: Input, speeches: Iterable[tuple[str, str]]) -> Iterator[Message]:
    for id_, (speaker, text) in enumerate(speeches, given.first_id):
        yield Message(id_, text, stand_in_id(speaker) if speaker else 0)


def _cues(lines: Iterable[str], kind: str) -> Iterator[str]:
    """Each cue, without the labels, notes and times of words that pysubs2 misreads."""
    if kind == "ass":
        yield from (line for line in lines if line.startswith("Dialogue:"))
        return
    cue = ""
    for line in lines:
        if _TIMES.match(line):
            yield cue
            cue = f"{line}\n"
        elif not line and cue.count("\n") > 1:
            yield cue
            cue = ""
        elif cue and line.strip() and not line.strip().isdigit() and len(cue) <= _LONGEST_CUE:
            cue += _WORD_TIME.sub("", line) + "\n"
    yield cue


def _captions(given: Input, kind: str) -> Iterator[tuple[str, str]]:
    """The speaker, if named, and the text of each cue."""
    import pysubs2

    cues = filter(None, _cues(given.lines(), kind))
    while batch := list(islice(cues, _BATCH)):
        short = [cue for cue in batch if len(cue) <= _LONGEST_CUE]
        if len(short) < len(batch):
            given.skipped["overlong cues"] += len(batch) - len(short)
        try:
            parsed = pysubs2.SSAFile.from_string("\n".join(short), kind, keep_html_tags=True)
            shown = [(event.name, event.plaintext) for event in parsed if event.is_text]
        except (ValueError, pysubs2.Pysubs2Error):
            parsed = pysubs2.SSAFile()
        if len(parsed) < len(short):
            raise given.bad("the times of a subtitle are damaged.")
        yield from shown


def _speeches(given: Input, captions: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """What each speaker says, with the lines of one sentence joined."""
    speaker, held, previous = "", "", ""
    for name, caption in captions:
        text = "" if _CREDIT.search(caption) else _SOUND.sub("", caption)
        if not text.strip():
            given.skipped[SOUNDS] += 1
        wraps = False
        for voice, is_turn, line in map(_parts, text.split("\n")):
            name = voice if is_turn else name
            # Automatic captions show each line twice as it scrolls.
            if not line or (line == previous and not ENDS_SENTENCE.search(line)):
                continue
            previous = line
            runs_on = held[:1].isupper() and line[0].islower() and not ENDS_SENTENCE.search(held)
            if (wraps or runs_on) and not is_turn and len(held) < _LONGEST_SPEECH:
                held += f" {line}"
            else:
                if held:
                    yield speaker, held
                speaker, held = name, line
            wraps = True
    if held:
        yield speaker, held


def _parts(line: str) -> tuple[str, bool, str]:
    """A line's speaker, whether that is someone new, and its words."""
    voice = _VOICE.search(line)
    words = " ".join(html.unescape(_TAG.sub("", line)).split())
    if dash := _NEW_SPEAKER.match(words):
        words = words[dash.end() :]
    if named := _VOICE.match(words):
        voice, words = named, words[named.end() :]
    return (voice[1] or voice[2]) if voice else "", bool(voice or dash), words
