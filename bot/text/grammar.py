"""What counts as one word, one symbol or one mark inside a chunk. All in verbose syntax."""

from bot.text.patterns import ALNUM, CUSTOM_EMOJI, EMOJI, HELD_SPACE, KEYCAP_END, SPACELESS

_END = rf"(?!{ALNUM})"

_DISCORD = rf"""
      {CUSTOM_EMOJI}
    | <(?:@[!&]?|\#)\d{{1,20}}>
    | <t:-?\d{{1,17}}(?::[a-zA-Z])?>
    | <id:[a-z\-]{{1,32}}>
    | </[\w\-{HELD_SPACE}]{{1,98}}:\d{{1,20}}>
"""

# Next to other text most faces are punctuation, as in `**Note:**` and `items[1:]`.
# The first test only saves time: it lists the letters and digits that start no face.
_EMOTICON = rf"""(?i:(?![ace-np-svwyz1-79])(?:
      ^(?:\(-?[:;]|\)-?:|d:|:-?\*|[8b]-\)|=[(\[]|[:=]-?[<>{{}}@$]|\\o|o/|\*[_.\-]\*)$
    | ¯\\{{1,3}}_\(ツ\)\\?_/¯
    | (?<!{ALNUM})(?:
          :[a-z0-9_+][a-z0-9_+\-]{{1,31}}:
        | >?[:;=]['’]?[\-^]?(?:\)++|\(++|d++|p++|[\]\[/\\os3]|\|(?!\|))(?![/\\*]\w)
        | (?:xd++|[o0][_.]o|o[_.]0|t[_.]t|x_x|u_u)(?![\-._/]\w)
        | \^[_.\-]?\^ | -(?:_++|\.)- | [<>][_.][<>] | ;[_\-]; | \._\. | \\[om]/
      ){_END}
    | [:;]-?(?:\)++|\(++|(?-i:[DP])){_END}
    | </?3++(?![\w>]|[.,]\d)
))"""

SYMBOL = rf"(?:{EMOJI}|{_DISCORD}|{_EMOTICON})"

_CORE = rf"(?:(?![0-9]{KEYCAP_END}){ALNUM}[\p{{M}}\u200c\u200d]*+)++"

_SHORTENED = r"Ph\.D|[MmDd]r|[Mm]rs|Ms|Mx|St|Mt|Jr|Sr|Prof|Rev|Capt|Col|Gen|Lt|Sgt|etc|vs|cf"
_ABBREVIATION = rf"(?:(?:[{ALNUM}&&\p{{L}}]\.){{2,12}}|(?:{_SHORTENED})\.)(?![{ALNUM}./])"

_ELISION = rf"""(?i:
      ['’]n['’]{_END}
    | ['‘’](?:tis|twas|em|cause|cos|till?|bout|round|neath|bye|\d\ds?|[sdmn]|ll|re|ve)(?![\w'’\-])
)"""

_PREFIX = r"""
    (?<![^(\[{<"“‘'`*_~])
    (?: [.~]{0,2}/[.*_/]{0,4} | --? | \*?\. | [\-+~]?\p{Sc} | [\#@]_{0,2} | \#\#
      | [+!%&\\’] | (?<!~)~ | [<>](?=\d++(?!>))
    )
"""

_JOINER = r"""
      [\-.'’\\@&+=~^\#%$‐‑·׳״] | _++ | :?[\-._+*]{0,2}/[\-.~_/*$]{0,6}
    | (?<=\d),(?=\d) | :(?=\d) | :[:\\] | -> | =- | \+\+-
    | (?<!`\w{1,40})`(?=(?:[stmd]|ll|re|ve)\b)
    | (?<!\*\w{1,40})\*++(?=\w++(?!\*))
"""

# An apostrophe that ends a word is a closing quote when the chunk has opened one.
_SUFFIX = rf"""
    (?: \+\+? | (?<=\b[A-Ga-g])\# | (?<=\d)[%°\p{{Sc}}] | / (?:\*(?!\*))? | \(\) | \[\]
      | (?<=(?i:in|s|\bol?|\ban|\bth))(?<!['‘][\w\-./]{{1,40}})['’]
    ){_END}
"""

# Unequal runs of underscores are a name and not emphasis.
_UNDERSCORED = rf"(?<!\w)(?P<bars>_++){_CORE}(?!(?P=bars)(?!_))_++{_END}"

_WORD = rf"""
      {_ABBREVIATION} | {_ELISION} | {_UNDERSCORED}
    | (?:{_PREFIX})?{_CORE}(?:(?:{_JOINER}){_CORE})*+(?:{_SUFFIX})?
"""

_MARK = rf"""
      \\[*_~`\\] | ^(?:<<++|>>++|<>)$ | <[\-=]++>? | [>!]=++ | -++>? | =++>?
    | [.!?…。！？]++ | (?:\*(?!{KEYCAP_END}))++ | _++ | ~++ | \|++ | `++ | &++ | —++ | /++ | \#++
    | .
"""

PIECE = rf"""(?xs)
    (?P<symbol>{SYMBOL}) | (?P<run>{SPACELESS}[{SPACELESS}\p{{M}}]*+)
    | (?P<word>{_WORD}) | (?P<mark>{_MARK})
"""
WHOLE_SYMBOL = rf"(?x){SYMBOL}\Z"

# Most chunks are an ordinary word in a frame of marks or emoji. PIECE must split a frame in the
# same way whichever word is in it, so this leaves out the words and marks that act on each other:
# faces, abbreviations, apostrophes and the signs of numbers. It is for the faster standard library.
_PICTURES = r"\u2600-\u27bf\U0001f1e6-\U0001faff\ufe0f\u200d"
FRAMED_WORD = rf"""(?x)
    ([("\[{{“*_~`/\-\#$@!.{_PICTURES}]{{0,8}}+)
    (?![xX][dD]|[^1-9][_.]|[dD]:|[oO]/|[8bB]-|(?:{_SHORTENED})\.)
    ([a-zA-Z0-9]++(?:(?:[\-'’/_.=@+]|:(?=[0-9]))[a-zA-Z0-9]++)*+)
    ([()"\]}}”*_~`/\-.,:;!?…{_PICTURES}]{{0,12}}+)
"""
