-- Ids of servers, channels, members and messages are Discord's. Zero means none.
-- Discord's ids grow with time, so a moment is often stored as the id it would have had.

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    joined INTEGER NOT NULL DEFAULT 0,  -- the bot has been a member
    left_at INTEGER NOT NULL DEFAULT 0,  -- seconds since 1970
    muted_until INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE channels (
    server INTEGER NOT NULL,
    id INTEGER NOT NULL,
    parent INTEGER NOT NULL,  -- set for a private thread; public threads have no row
    audience TEXT NOT NULL,
    share INTEGER NOT NULL,
    learning_since INTEGER NOT NULL,  -- zero while learning is off
    heard_until INTEGER NOT NULL,  -- where catching up starts
    chance REAL NOT NULL,  -- of an unprompted reply, in percent
    moving INTEGER NOT NULL,  -- its messages may still be in the wrong room's chain
    PRIMARY KEY (server, id)
) WITHOUT ROWID;
CREATE INDEX channels_moving ON channels (server) WHERE moving;

-- The server's own talk (named 'server') or a corpus.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (server, name)
);

-- The part of a source that one audience may hear: the whole server (room 0) or one channel.
CREATE TABLE chains (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    room INTEGER NOT NULL,
    messages INTEGER NOT NULL DEFAULT 0,
    words INTEGER NOT NULL DEFAULT 0,
    lines INTEGER NOT NULL DEFAULT 0,
    transitions INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, room)
);

CREATE TABLE tokens (
    chain INTEGER NOT NULL,
    id INTEGER NOT NULL,  -- the key's number * 256 + the spelling's number
    key TEXT NOT NULL,
    spelling TEXT,  -- null if it equals the key
    count INTEGER NOT NULL,
    PRIMARY KEY (chain, id)
) WITHOUT ROWID;
CREATE INDEX tokens_by_key ON tokens (chain, key);

-- The transition counts, sorted and cut into pages; rows.py has the format.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    chain INTEGER NOT NULL,
    last BLOB NOT NULL,  -- the last row's key
    size INTEGER NOT NULL,  -- rows
    total INTEGER NOT NULL,  -- the sum of their counts
    data BLOB NOT NULL
);
CREATE INDEX pages_in_order ON pages (chain, last, size, total);

CREATE TABLE messages (
    source INTEGER NOT NULL,
    id INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    author INTEGER NOT NULL,
    channel INTEGER NOT NULL,  -- for a message in a thread, the thread's parent
    thread INTEGER NOT NULL,
    edited INTEGER NOT NULL,
    import INTEGER NOT NULL,
    tokens BLOB NOT NULL,  -- little-endian 32-bit token ids, with a zero after each line
    PRIMARY KEY (source, id)
) WITHOUT ROWID;
CREATE INDEX messages_by_author ON messages (chain, author);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL,
    file TEXT NOT NULL,
    digest TEXT NOT NULL,
    style TEXT NOT NULL,
    messages INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX imports_by_source ON imports (source);

-- What must not be learned again: single messages, and everything that fits a rule.
CREATE TABLE forgotten_messages (
    server INTEGER NOT NULL,
    id INTEGER NOT NULL,
    PRIMARY KEY (server, id)
) WITHOUT ROWID;

CREATE TABLE forget_rules (
    server INTEGER NOT NULL,
    author INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    sweeping INTEGER NOT NULL,  -- some of its messages may still be stored
    PRIMARY KEY (server, author, channel, first, last)
) WITHOUT ROWID;
CREATE INDEX forget_rules_sweeping ON forget_rules (server) WHERE sweeping;

CREATE TABLE imitation_refusals (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (server, member)
) WITHOUT ROWID;

CREATE TABLE blocklist (
    server INTEGER NOT NULL,
    pieces TEXT NOT NULL,  -- the phrase as it is matched
    phrase TEXT NOT NULL,
    PRIMARY KEY (server, pieces)
) WITHOUT ROWID;

-- History that is still to be read, newest first.
CREATE TABLE scans (
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    backfill INTEGER NOT NULL,  -- asked for by an admin; otherwise catching up
    oldest INTEGER NOT NULL,
    newest INTEGER NOT NULL,
    cursor INTEGER NOT NULL,  -- everything from here to newest has been read
    seen INTEGER NOT NULL,
    PRIMARY KEY (server, channel, thread, backfill, oldest, newest)
) WITHOUT ROWID;

-- 'scrub': deleted words may linger in the file. 'commands': a digest of the synced commands.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
