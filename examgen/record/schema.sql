-- Format 1 of record.sqlite. Times are ISO 8601 in UTC. A change here needs a new format number and a migration.

-- The exam's settings and other single facts, as JSON.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE students (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    columns TEXT NOT NULL,  -- JSON: the roster's other columns
    position INTEGER NOT NULL
);

-- A code that starts with EG- is not printed: it is one variant of a question bank, with the bank as its version,
-- or the variants that an attempt in Moodle drew.
CREATE TABLE papers (
    code TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    owner TEXT,  -- whom it was printed for; NULL for a spare
    sitting INTEGER NOT NULL,
    version TEXT NOT NULL,
    rendered INTEGER,  -- a digest of what its PDFs were made from
    UNIQUE (owner, sitting)
);

CREATE TABLE variants (
    paper TEXT NOT NULL REFERENCES papers,
    problem INTEGER NOT NULL,
    given TEXT NOT NULL,  -- JSON
    keys TEXT NOT NULL,  -- JSON: part name -> [kind, value, band, exact, conclusion, choices]
    PRIMARY KEY (paper, problem)
);

-- Digests of the data and of the answers of every variant given out.
CREATE TABLE taken (digest INTEGER PRIMARY KEY);

-- One hand-in: a row of a sheet, a sitting in the browser, a scanned paper.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    student TEXT,  -- NULL: whoever sat the paper
    sitting INTEGER NOT NULL,
    paper TEXT REFERENCES papers,  -- NULL: the one that the student sat
    source TEXT NOT NULL,  -- a file's path, "web", "scan" or "teacher"
    digest INTEGER,  -- of the file's row, as it first was
    time TEXT NOT NULL,
    stamped INTEGER NOT NULL  -- whether that is when the student handed in, and not when a file was read
);
CREATE INDEX submissions_by_student ON submissions (student);
CREATE INDEX submissions_by_paper ON submissions (paper);
CREATE INDEX submissions_by_digest ON submissions (digest);

-- The rows of each sheet as it was last read, so that reading it again adds only what has changed.
CREATE TABLE sheet_rows (
    file INTEGER NOT NULL,  -- a digest of its path
    digest INTEGER NOT NULL,
    submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    UNIQUE (file, digest)
);
CREATE INDEX sheet_rows_by_digest ON sheet_rows (digest);
CREATE INDEX sheet_rows_by_submission ON sheet_rows (submission);

-- Never changed. Within a submission the last answer to a part counts.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES submissions,
    part TEXT NOT NULL,
    typed TEXT NOT NULL,
    time TEXT NOT NULL,
    crop BLOB  -- the handwriting, as an image file
);
CREATE INDEX answers_by_submission ON answers (submission);

-- Rows that could not be given to a student. They are settled when their file is read again without them.
CREATE TABLE strays (
    source TEXT NOT NULL,
    student TEXT NOT NULL,
    answers TEXT NOT NULL,  -- JSON
    message TEXT NOT NULL,
    settled INTEGER NOT NULL,
    UNIQUE (source, student, answers)
);

-- Private links. A holder is a student's id, or a spare paper's code.
CREATE TABLE links (token TEXT PRIMARY KEY, holder TEXT NOT NULL, time TEXT NOT NULL, withdrawn INTEGER NOT NULL);

-- The clock of each sitting in the browser.
CREATE TABLE clocks (
    holder TEXT NOT NULL,
    sitting INTEGER NOT NULL,
    started TEXT,
    finished TEXT,
    extra INTEGER,  -- minutes, in place of those in the exam file
    reopened TEXT,  -- by the teacher
    PRIMARY KEY (holder, sitting)
);

-- All that the teacher has decided, in order. The last decision of a kind on a subject stands.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    student TEXT NOT NULL,  -- empty: the whole class
    sitting INTEGER NOT NULL,
    part TEXT NOT NULL,  -- empty: the whole paper
    value TEXT NOT NULL,  -- JSON; null withdraws an earlier decision
    reason TEXT NOT NULL,
    time TEXT NOT NULL
);

-- The automatic marks as they stood at release. The teacher's decisions apply on top of them.
CREATE TABLE released (
    student TEXT NOT NULL,
    sitting INTEGER NOT NULL,
    paper TEXT NOT NULL,
    handed_in TEXT NOT NULL,
    penalty REAL NOT NULL,  -- the share of the score that lateness costs
    marks TEXT NOT NULL,  -- JSON: per part, [part, typed, verdict, points, reason, detail, review, expected]
    PRIMARY KEY (student, sitting)
);
