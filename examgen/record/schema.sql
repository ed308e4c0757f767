-- Format 2 of record.sqlite. Times are ISO 8601 in UTC. Once released, a change here needs a migration.
-- A table that format 1 had is left as it is by IF NOT EXISTS, so the migration runs this file too.

-- The exam's settings and other single facts, as JSON.
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS students (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    columns TEXT NOT NULL,  -- JSON: the roster's other columns
    position INTEGER NOT NULL
);

-- A code that starts with EG- is not printed: it is one variant of a question bank, with the bank as its version,
-- or the variants that an attempt in Moodle drew.
CREATE TABLE IF NOT EXISTS papers (
    code TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    owner TEXT,  -- whom it was printed for; NULL for a spare
    sitting INTEGER NOT NULL,
    version TEXT NOT NULL,
    rendered INTEGER,  -- a digest of what its PDFs were made from
    UNIQUE (owner, sitting)
);

CREATE TABLE IF NOT EXISTS variants (
    paper TEXT NOT NULL REFERENCES papers,
    problem INTEGER NOT NULL,
    given TEXT NOT NULL,  -- JSON
    keys TEXT NOT NULL,  -- JSON: part name -> [kind, value, band, exact, conclusion, choices]
    PRIMARY KEY (paper, problem)
);

-- Digests of the data and of the answers of every variant given out.
CREATE TABLE IF NOT EXISTS taken (digest INTEGER PRIMARY KEY);

-- Private links. A holder is a student's id, or a spare paper's code.
CREATE TABLE IF NOT EXISTS links (token TEXT PRIMARY KEY, holder TEXT NOT NULL, time TEXT NOT NULL, withdrawn INTEGER NOT NULL);

-- The ledger: all that was handed in or decided. Rows are only added, except by erasure. entries.py lists the kinds.
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action INTEGER NOT NULL,  -- shared by the entries that one command or one click made
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    kind TEXT NOT NULL,
    holder TEXT NOT NULL,  -- a student's id; a paper's code, for whoever sat it; or empty, for the whole class
    sitting INTEGER NOT NULL,
    part TEXT NOT NULL,
    value TEXT NOT NULL,  -- JSON
    reason TEXT NOT NULL,
    paper TEXT NOT NULL,  -- the paper that it names, if any
    source TEXT NOT NULL,  -- where answers came from: a file's path, "web", "scan" or "teacher"
    undoes INTEGER NOT NULL  -- the entry that it takes back, or 0
);
CREATE INDEX entries_by_holder ON entries (holder, sitting);
CREATE INDEX entries_by_kind ON entries (kind);
CREATE INDEX entries_by_action ON entries (action);

-- The handwriting behind a scanned answer, as an image file.
CREATE TABLE IF NOT EXISTS crops (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    part TEXT NOT NULL,
    image BLOB NOT NULL,
    PRIMARY KEY (entry, part)
);

-- The pages that a scan brought, as JPEGs. A loose sheet has the number 0.
CREATE TABLE IF NOT EXISTS page_images (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    number INTEGER NOT NULL,
    digest TEXT NOT NULL,
    image BLOB NOT NULL,
    PRIMARY KEY (entry, number, digest)
);

-- Where the boxes lay in each printing of a paper. The QR code on a page gives the name.
CREATE TABLE IF NOT EXISTS layouts (
    paper TEXT NOT NULL REFERENCES papers ON DELETE CASCADE,
    name TEXT NOT NULL,
    layout TEXT NOT NULL,  -- JSON
    PRIMARY KEY (paper, name)
);

-- The files that examgen wrote in the exam's folder. `checksum` lists those that it may have; it is empty while one is written.
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, checksum TEXT NOT NULL);

-- The pictures that the questions show, as PNG or JPEG, under the names that stand in their text.
CREATE TABLE IF NOT EXISTS pictures (name TEXT PRIMARY KEY, content BLOB NOT NULL);
