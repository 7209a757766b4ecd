"""Texts to write stories from, and reading what is written."""

import re
from random import Random

from bot.engine.learning import importing
from bot.engine.speaking import writing
from bot.engine.speaking.writing import Order
from bot.model import TERMINAL, Style
from tests.engine.helpers import in_memory

SHORT_STORY = """\
Marlow found the letter under the piano on a wet Tuesday morning. He read it twice in the empty
choir room and put it in his pocket. The rain had been falling on the roof since dawn. Quill came
in with two cups of coffee and a scarf the colour of plums.

"You look like you have seen a ghost," said Quill.

"I think I have found something important," said Marlow. "It was under the piano all this time."

Quill put the coffee on the windowsill and held out his hand. Marlow gave him the letter and looked
at the floor. It was written in green ink on the back of an old concert programme. Nobody had
signed it.

"Who would leave a thing like this in the choir room?" asked Quill.

"I have no idea, but I want to find out," said Marlow.

They went down the long corridor to the library after lunch. Wren was sitting in the corner with a
pile of yearbooks. She looked at the letter and began to laugh. Marlow felt his ears turn red.
Then she turned to the window and addressed him thus:

"That is the old caretaker's handwriting," said Wren. "I would know it anywhere."

Quill took the oldest yearbook from the pile and opened it on the table. There was a photograph of
a young man at the piano. Marlow looked at the photograph for a long time. The young man was
wearing a bow tie just like his own.

"We have to give it back to him," said Marlow.

They found the caretaker in the garden behind the gym. He wiped his hands on his coat and read the
letter in the rain. Quill held the umbrella over all three of them. The old man smiled for the
first time in years. Marlow walked home with Quill and hummed the song all the way.
"""
HOUSES = [
    ["Marlow", "Quill", "Wren"],
    ["Ostrid", "Pell", "Yarrow"],
    ["Bramble", "Tansy", "Fenn"],
    ["Corvin", "Isolde", "Dunstan"],
]


def saga():
    """Long chapters in the same words, each with its own three people."""
    rng = Random(1)
    did = [
        "carried",
        "mended",
        "painted",
        "dropped",
        "opened",
        "counted",
        "polished",
        "wrapped",
        "borrowed",
        "weighed",
    ]
    things = [
        "lantern",
        "basket",
        "ledger",
        "saddle",
        "kettle",
        "banner",
        "ladder",
        "compass",
        "fiddle",
        "blanket",
    ]
    spots = [
        "orchard",
        "cellar",
        "harbour",
        "stable",
        "chapel",
        "meadow",
        "kitchen",
        "tower",
        "market",
        "library",
    ]
    near = ["in", "near", "behind", "beside", "beyond", "outside"]

    def deed():
        a, b, c, d = map(rng.choice, (did, things, near, spots))
        return f"{a} the {b} {c} the {d}"

    def paragraph(house):
        one, other = rng.sample(house, 2)
        return rng.choice(
            [
                f"{one} {deed()} with {other}. The {rng.choice(things)} lay where {one} {deed()}.",
                f"{one} {deed()}. A {rng.choice(things)} fell as {other} {deed()}.",
                f"“We {deed()},” said {one}.",
                f"“{rng.choice(did).title()} or not, you {deed()}!” cried {other}.",
            ]
        )

    return "\n\n".join(paragraph(house) for house in HOUSES for _ in range(250))


def with_corpus(text, style=Style.PROSE):
    session = in_memory()
    importing.import_file(session, 0, importing.File(text.encode(), "tale.txt", "tale", style))
    return session


def written(session, form, times, source="", seed=""):
    rng, order = Random(7), Order(form, source, seed)
    return [session.call(writing.write, 0, TERMINAL, order, rng) for _ in range(times)]


def people_in(text):
    return {name for house in HOUSES for name in house if name in text}


def sentences_of(piece):
    return [each for part in piece.parts for each in re.split(r"(?<=[.!?]) (?=[A-Z])", part.text)]
