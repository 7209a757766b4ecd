"""Private replies with buttons: pages to turn, and a question before something is destroyed."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import discord

from cogs.shared import failures
from cogs.shared.replies import Interaction, rewrite, whisper

PAGE = 1_750  # characters, which leaves room for a page's number and for commands to be links
NOTHING_FORGOTTEN = "Nothing was forgotten."
# In seconds. A reply can be edited for 15 minutes.
READING_TIME, ANSWERING_TIME = 600, 120


Check = Callable[[Interaction], None]  # raises if the member has lost the right to go on


class View(discord.ui.View):
    def __init__(self, seconds: float, check: Check | None) -> None:
        super().__init__(timeout=seconds)
        self._check = check

    async def interaction_check(self, interaction: Any, /) -> bool:
        if self._check:
            self._check(interaction)
        return True

    async def on_error(self, interaction: Any, error: Exception, _: Any, /) -> None:
        await failures.report(interaction, error)

    def add_button(self, label: str, pressed: Any, style: Any = discord.ButtonStyle.grey) -> None:
        button: discord.ui.Button[View] = discord.ui.Button(
            label=label, custom_id=label, style=style
        )
        button.callback = pressed  # type: ignore[method-assign]
        self.add_item(button)


class Answer(NamedTuple):
    label: str
    interaction: Interaction  # whose message is to tell the outcome


class _Pages(View):
    def __init__(
        self,
        pages: Sequence[str],
        answers: Sequence[str],
        seconds: float,
        check: Check | None = None,
    ) -> None:
        super().__init__(seconds, check)
        self.answer: Answer | None = None
        self.latest: Interaction | None = None  # the reply can be edited for longest through it
        self._pages, self._number = pages, 0
        for label in answers:
            self.add_button(label, partial(self._answer, label), discord.ButtonStyle.danger)
        if answers:
            self.add_button("Cancel", self._cancel)
        if pages[1:]:
            self.add_button("Next page", self._turn)

    @property
    def text(self) -> str:
        number = f"\n-# Page {self._number + 1} of {len(self._pages)}" if self._pages[1:] else ""
        return self._pages[self._number] + number

    async def _turn(self, interaction: Interaction) -> None:
        self.latest, self._number = interaction, (self._number + 1) % len(self._pages)
        await rewrite(interaction, self.text, self)

    async def _answer(self, label: str, interaction: Interaction) -> None:
        await rewrite(interaction, "One moment…")
        self.answer = Answer(label, interaction)
        self.stop()

    async def _cancel(self, interaction: Interaction) -> None:
        self.stop()
        await rewrite(interaction, NOTHING_FORGOTTEN)


def paged(lines: Iterable[str], room: int = PAGE) -> list[str]:
    pages: list[str] = []
    for line in lines:
        if pages and len(pages[-1]) + len(line) < room:
            pages[-1] += "\n" + line
        else:
            pages.append(line)
    return pages


async def show(interaction: Interaction, pages: Sequence[str]) -> None:
    if not pages[1:]:
        await whisper(interaction, pages[0])
        return
    view = _Pages(pages, (), READING_TIME)
    await whisper(interaction, view.text, view=view)
    await view.wait()
    with suppress(discord.HTTPException):  # it may have been dismissed
        await rewrite(view.latest or interaction, view.text)


async def ask(
    interaction: Interaction,
    pages: Sequence[str],
    answers: Sequence[str],
    check: Check | None = None,
    seconds: float = ANSWERING_TIME,
) -> Answer | None:
    """None if it is cancelled or left unanswered."""
    view = _Pages(pages, answers, seconds, check)
    await whisper(interaction, view.text, view=view)
    if await view.wait():
        with suppress(discord.HTTPException):
            await rewrite(view.latest or interaction, NOTHING_FORGOTTEN)
    return view.answer
