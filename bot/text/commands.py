"""Recognizes messages that are commands for bots, by their shape alone."""

import re

_NAME = r"[^\W\d_][\w\-]{0,31}+"
_END = r"(?:\s|<|\Z)"
_MOST_ARGUMENTS = 8

_COMMAND = re.compile(
    rf"""(?x)
    # These start no talk.
      (?: !!? | ;; ) \d?{_NAME}
    # A bot's initials. Not `no!stop` or `sh!t`.
    | (?: [a-zA-Z][!?$] | (?i:[b-df-hj-np-tv-xz]{{2,3}})!(?=\w\w) ) {_NAME} {_END}
    # Not `$HOME`, `$5` or `?WHAT`.
    | [?$] (?![A-Z]{{2}}) {_NAME} {_END}
    # What a file shows of a call to this bot. In Discord it knows its mention and nickname too.
    | (?i: @babble (?![\w'’\-]) | babble[,:] \s )
    # These also start lists, faces and remarks, so the rest must look like a command too.
    | (?: \. | [/\-+,;=%&~](?=\w\w) ) (?![A-Z]) {_NAME}
        (?:[ ]++\S++){{0,{_MOST_ARGUMENTS}}} [ ]*+\Z
    """
).match


def is_command(text: str) -> bool:
    """Whether the message starts as `!rank`, `.help` or `m!play` do."""
    return _COMMAND(text) is not None
