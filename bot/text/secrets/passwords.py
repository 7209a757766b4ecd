"""What follows "the password is" and the like, when it looks like one."""

import re

_SHORTEST = 4
_ALSO_VERBS = ("pass", "pin")  # "pass 1000 to it" names no secret

# Every label, in small letters, holds one of these. The search is quick as few letters start them.
LABEL_HINT = re.compile(
    r"p(?:ass|wd?(?![a-z])|in(?![a-z]))|k(?:ey|(?<=tok)en)(?![a-z])|c(?:ode(?![a-z])|ret|v[vc])"
    r"|ña|h(?<=senh)a|пароль|パス|密|비밀"
).search
_PASSWORD = r"""
    pass(?:word|wd|phrase|code|wort) | (?<![a-z])(?:pwd?|senha|contraseña|mot[ ]de[ ]passe)
    | пароль | パスワード | 密[码碼] | 비밀번호
"""
# These words have other meanings, as in "the key is F12", so their values must look more secret.
_OTHER_LABEL = r"""(?<![a-z])
    (?: pass | pin(?:[ ](?:code|number))? | (?P<short>cv[vc]) | secret
      | (?:api|auth|access)?(?:key|token)
      | (?:door|gate|alarm|wifi|security|verification|login|access|backup|recovery|2fa)[ ]code )
"""
_LINK = r"""
    (?: [ ](?:for|to|of|on|du|de|für|от) (?:[ ]\S{1,30}){1,3}? )??
    (?: (?:[ ](?:is|was|to|ist|es|est|é)|['’]s) (?:[ ](?:now|still|just))? (?:[ ]?:|,|\.\.\.)? \s
      | [ ]? (?:[:：は是는]|=>?|->|[\-—](?=[ ])) [*_]{0,2} \s? )
"""
_VALUE = r""" "[^"\n]{1,64}" | “[^”\n]{1,64}” | `[^`\n]{1,64}`
    | [!-~]{1,99}+(?![\u0080-\u07ff])    # up to where Japanese or Chinese goes on without a space
    | \S{1,99}
"""
_LABELLED = re.compile(
    rf"""(?xi) (?:(?P<password>{_PASSWORD})|{_OTHER_LABEL}) (?![a-z]) [*_`"']{{0,3}}
    (?= (?:(?P<link>{_LINK})|[ ]) (?P<value>{_VALUE}) (?P<last>\n|$)? )"""
).finditer

_AROUND = "`'\"“”‘’«»()[]{}*_~.,;:!?"
_SOMETHING_ELSE = re.compile(
    r"""(?x) [~.]?/ | --?[a-z] | \$[A-Z{]                     # a path, an option or a variable
    | <[a-z:@\#] | @\w+$                                      # a placeholder, emoji or mention
    | \d+(?:[.:/\-]\d+)+$ | \d+-?(?:bits?|char\w*|digits?|st|nd|rd|th)$"""
).match
# A digit, a capital or a sign within, or several words run together.
_NO_WORD = re.compile(
    r"\d|[a-z][A-Z]|\w[@$!#%^&*_]++\w|\w[@$#%^&]$|^[a-zA-Z]{20}|^(?:[a-z]{3,}-){3}[a-z]"
).search
_CODE = re.compile(r"\d{4}|^(?=.{6}).*(?:[a-zA-Z]\d|\d[a-zA-Z])").search


def find_passwords(text: str) -> list[tuple[int, int]]:
    return [found.span("value") for found in _LABELLED(text) if _is_secret(found)]


def _is_secret(found: re.Match[str]) -> bool:
    value, link = found["value"].strip(_AROUND), found["link"]
    if found["short"]:
        return value.isdigit()
    if len(value) < _SHORTEST or _SOMETHING_ELSE(value):
        return False
    if link is None and found[0].lower() in _ALSO_VERBS:
        return False
    if link is None or not found["password"]:
        return bool(_CODE(value))
    quoted = found["value"][0] in "`'\"“‘"
    assigned = link == "=" or (link in (":", ": ", " = ") and found["last"] is not None)
    return quoted or assigned or bool(_NO_WORD(value))
