-- Ids of servers, channels, members and messages are Discord's. Zero means none.
-- Discord's ids grow with time, so a moment is often stored as the id it would have had.

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    joined INTEGER NOT NULL DEFAULT 0,  -- the bot has been a member
    left_at INTEGER NOT NULL DEFAULT 0,  -- seconds since 1970
    muted_until INTEGER NOT NULL DEFAULT 0
);

-- What the owner is told of a server, and what a restore needs to know of it.
CREATE TABLE roster (
    server INTEGER PRIMARY KEY,
    name TEXT NOT NULL DEFAULT '',
    lineage INTEGER NOT NULL DEFAULT 0,  -- random, and new whenever its choices start afresh
    choices_lost INTEGER NOT NULL DEFAULT 0  -- the later ones, so the next start must not catch up
);

-- Servers whose data was deleted or moved away, so that a restore does not bring it back.
CREATE TABLE departures (
    server INTEGER PRIMARY KEY,
    stamp INTEGER NOT NULL  -- random, and new for each departure
);

-- Channels, categories and private threads. A public thread follows its channel, and has no row.
CREATE TABLE channels (
    server INTEGER NOT NULL,
    id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    parent INTEGER NOT NULL,  -- a thread's channel, or a channel's category
    readers TEXT,  -- as JSON, or null while they are not known
    seal TEXT NOT NULL,  -- why its words never leave it, if they do not
    share INTEGER NOT NULL,
    learning_since INTEGER NOT NULL,  -- zero while learning is off
    heard_until INTEGER NOT NULL,  -- where catching up starts, or when learning was turned off
    chance REAL NOT NULL,  -- of an unprompted reply, in percent
    choice TEXT NOT NULL,  -- who decides whether it learns
    PRIMARY KEY (server, id)
) WITHOUT ROWID;

-- The only channels and categories that the bot may speak in. Without a row, it may in all.
CREATE TABLE speaking_places (
    server INTEGER NOT NULL,
    place INTEGER NOT NULL,  -- zero once it is deleted, so that the limit outlasts the last of them
    PRIMARY KEY (server, place)
) WITHOUT ROWID;

-- The last few changes of settings.
CREATE TABLE changes (
    server INTEGER NOT NULL,
    moment INTEGER NOT NULL,
    member INTEGER NOT NULL,  -- zero when a channel followed its category
    setting TEXT NOT NULL,
    value TEXT NOT NULL,  -- the new one, or empty for none
    places TEXT NOT NULL,  -- as JSON
    PRIMARY KEY (server, moment, setting, value)
) WITHOUT ROWID;

-- The server's own talk (named 'server') or a corpus.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (server, name)
);

-- A source's newest messages, until there are enough for a volume.
CREATE TABLE tails (
    source INTEGER PRIMARY KEY,
    data BLOB NOT NULL
);

CREATE TABLE volumes (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    source INTEGER NOT NULL,
    state TEXT NOT NULL,
    import_id INTEGER NOT NULL,  -- the import that it waits for, while it is staged
    stamp INTEGER NOT NULL,  -- random, and new whenever its parts are
    messages INTEGER NOT NULL,  -- that have words
    lines INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    last_id INTEGER NOT NULL,
    origins TEXT NOT NULL,  -- as JSON
    dropped BLOB  -- a bit for each message that is unlearned but not wiped yet
);
CREATE INDEX volumes_by_server ON volumes (server, source);

-- A volume's records, and the word-transition counts that they add up to.
CREATE TABLE parts (
    volume INTEGER NOT NULL,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (volume, name)
);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL,
    source INTEGER NOT NULL,
    file TEXT NOT NULL,
    digest TEXT NOT NULL,
    style TEXT NOT NULL,
    messages INTEGER NOT NULL DEFAULT 0,
    ticket INTEGER NOT NULL DEFAULT 0,  -- random while the file is being read
    is_upload INTEGER NOT NULL DEFAULT 0,  -- the bot is reading it, and not the terminal
    touched INTEGER NOT NULL DEFAULT 0  -- when it last staged a volume, in seconds since 1970
);
CREATE INDEX imports_by_server ON imports (server, source);

-- The channels of an import whose text the whole server may hear.
CREATE TABLE import_shares (
    server INTEGER NOT NULL,
    import_id INTEGER NOT NULL,
    home INTEGER NOT NULL,
    chosen INTEGER NOT NULL,  -- by an admin. Otherwise the file said so, which a known channel overrules
    PRIMARY KEY (server, import_id, home)
) WITHOUT ROWID;

-- What must not be learned again. What is lasting also outlasts forgetting everything.
CREATE TABLE forgotten_messages (
    server INTEGER NOT NULL,
    id INTEGER NOT NULL,
    lasting INTEGER NOT NULL,
    PRIMARY KEY (server, id)
) WITHOUT ROWID;

CREATE TABLE forget_rules (
    server INTEGER NOT NULL,
    author INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    lasting INTEGER NOT NULL,
    PRIMARY KEY (server, author, channel, first, last)
) WITHOUT ROWID;

-- The times between turning learning off and on again.
CREATE TABLE pauses (
    server INTEGER NOT NULL,
    home INTEGER NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (server, home, first)
) WITHOUT ROWID;

CREATE TABLE imitation_refusals (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (server, member)
) WITHOUT ROWID;

CREATE TABLE blocklist (
    server INTEGER NOT NULL,
    phrase TEXT NOT NULL,
    PRIMARY KEY (server, phrase)
) WITHOUT ROWID;

-- History that is still to be read, newest first.
CREATE TABLE scans (
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    backfill INTEGER NOT NULL,  -- asked for by an admin, and not just catching up
    oldest INTEGER NOT NULL,
    newest INTEGER NOT NULL,
    cursor INTEGER NOT NULL,  -- everything from here to newest has been read
    seen INTEGER NOT NULL,
    PRIMARY KEY (server, channel, thread, backfill, oldest, newest)
) WITHOUT ROWID;

-- The source that speaks where none is named. A corpus that is made anew takes its place again.
CREATE TABLE default_sources (
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,  -- zero for the whole server
    thread INTEGER NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (server, channel, thread)
) WITHOUT ROWID;

CREATE TABLE schedules (
    server INTEGER NOT NULL,
    number INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    form TEXT NOT NULL,  -- line, verse, song or story
    source TEXT NOT NULL,  -- empty for the default
    zone TEXT NOT NULL,
    minute INTEGER NOT NULL,  -- of the day
    weekday INTEGER,  -- Monday is zero, and null is every day
    due INTEGER NOT NULL,  -- the first time that nobody has claimed, in seconds since 1970
    failure TEXT NOT NULL,  -- why the last piece was not posted, if it was not
    seed BLOB,
    UNIQUE (server, number)
);

-- A lap through a server's stored messages, to find what was deleted or edited in the bot's absence.
CREATE TABLE checks (
    server INTEGER PRIMARY KEY,
    place INTEGER NOT NULL,  -- the channels and threads with higher ids are done
    cursor INTEGER NOT NULL,  -- and in this one, the messages from here on
    again INTEGER NOT NULL,  -- another lap must follow
    heard_until INTEGER NOT NULL,  -- the last message before the latest absence
    turn INTEGER NOT NULL  -- the server with the lowest is next
);
CREATE INDEX checks_by_turn ON checks (turn);

-- 'commands': a digest of the slash commands that Discord was last sent.
-- 'command ids': the ids that Discord gave them, as JSON.
-- 'requests for ...': how many requests a budget of those checks had left, and when.
-- 'witness': which file beside the database shows that this is no copy of it.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
