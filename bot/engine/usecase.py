"""A use case is a function of one server's store, marked with how it must be run.

    @writes
    def mute(store, until): ...

The bot runs it by `await service.call(mute, server, until)`, and the terminal by
`session.call(mute, server, until)`. Either opens the transaction, and wipes whatever it unlearned
before returning. Inside a transaction, one use case calls another as a plain function.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Concatenate, Generic, ParamSpec, Protocol, TypeVar

from bot.store.scope import Store

P = ParamSpec("P")
T = TypeVar("T")


class Mode(Enum):
    READ = auto()
    LONG_READ = auto()  # may take seconds, so it does not stand in the way of the others
    WRITE = auto()
    ERASE = auto()  # a write that is never given up, and that nothing is spoken ahead of


@dataclass(frozen=True)
class UseCase(Generic[P, T]):
    run: Callable[Concatenate[Store, P], T]
    mode: Mode

    def __call__(self, store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.run(store, *args, **kwargs)

    @property
    def only_reads(self) -> bool:
        return self.mode in (Mode.READ, Mode.LONG_READ)


class Caller(Protocol):
    """What a job of many transactions, such as an import, needs of whoever runs it."""

    def call(self, use_case: UseCase[P, T], server: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Blocks until the use case is done."""


def reads(run: Callable[Concatenate[Store, P], T]) -> UseCase[P, T]:
    return UseCase(run, Mode.READ)


def reads_at_length(run: Callable[Concatenate[Store, P], T]) -> UseCase[P, T]:
    return UseCase(run, Mode.LONG_READ)


def writes(run: Callable[Concatenate[Store, P], T]) -> UseCase[P, T]:
    return UseCase(run, Mode.WRITE)


def erases(run: Callable[Concatenate[Store, P], T]) -> UseCase[P, T]:
    return UseCase(run, Mode.ERASE)
