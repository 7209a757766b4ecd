"""Who can read a channel, worked out from roles and overwrites without knowing any member."""

from collections.abc import Collection
from functools import lru_cache

import msgspec

_NO_ROLE = 0


class Grant(msgspec.Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Who has one permission in one channel. Administrators have all, and are left out."""

    everyone: bool = False  # a member without roles has it
    roles_granted: frozenset[int] = frozenset()  # by the server, if the channel leaves that open
    roles_denied: frozenset[int] = frozenset()
    roles_allowed: frozenset[int] = frozenset()
    members_denied: frozenset[int] = frozenset()
    members_allowed: frozenset[int] = frozenset()

    def reaches(self, roles: Collection[int]) -> bool:
        """For a member with these roles and no overwrite of their own, in Discord's order."""
        if not self.roles_allowed.isdisjoint(roles):
            return True
        if not self.roles_denied.isdisjoint(roles):
            return False
        return self.everyone or not self.roles_granted.isdisjoint(roles)

    def is_sure_to_reach(self, member: int) -> bool:
        """Whatever roles the member has."""
        if member in self.members_allowed:
            return True
        return self.everyone and not self.roles_denied and member not in self.members_denied


EVERYONE = Grant(everyone=True)


class Readers(msgspec.Struct, frozen=True, omit_defaults=True):
    """Reading a channel takes all three."""

    view: Grant = EVERYONE
    history: Grant = EVERYONE
    connect: Grant = EVERYONE  # matters only for a voice channel's text

    def include(self, viewers: Grant) -> bool:
        return all(covers(grant, viewers) for grant in (self.view, self.history, self.connect))


@lru_cache(maxsize=1024)
def covers(outer: Grant, inner: Grant) -> bool:
    """Whether every possible member who has `inner` has `outer` too."""
    if not all(map(outer.is_sure_to_reach, inner.members_allowed)):
        return False
    if not outer.members_denied <= inner.members_denied:
        return False
    # If some set of roles gets in here and is kept out there, then two of those roles do as well:
    # one to let their member in, and one to keep them out.
    return not any(
        inner.reaches(roles := (opening, closing)) and not outer.reaches(roles)
        for opening in (_NO_ROLE, *inner.roles_allowed, *inner.roles_granted)
        for closing in (_NO_ROLE, *outer.roles_denied)
    )
