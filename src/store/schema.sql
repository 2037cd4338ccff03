-- The tables of the schema `stored`. This script runs whenever a different build opens a file, so a new table needs
-- only its statement here. Changing an existing table needs a migration in file/migrations.ts. Any table with a `repo`
-- column is deleted, exported and merged along with its repository.

-- Scan results. Loading replaces all rows of a repository, which keeps keys unique without the cost of an index.

-- One row per repository, described in repos.ts. One with a `failure` has no other rows, unless it is `stale`.
create table if not exists repos (
    repo text,
    root text,
    commit text,
    url text,
    fingerprint text,
    failure text,
    stale boolean,
    named_by text,
    remote text,
    prefix text
);

-- One row per part of a repository that was left out on purpose.
create table if not exists left_out (repo text, path text, reason text, files integer);

-- One row per file read or import resolution that `corpus` repeats to check that a repository is unchanged.
create table if not exists lookups (repo text, kind text, file text, specifier text);

-- One row per test file or standalone script.
create table if not exists files (
    repo text,
    file text,
    language text,
    runner text,
    content_hash text,
    line_hashes integer[],
    reported boolean
);

-- One row per test as written in the source. `unit` numbers the tests of a file from 1, in source order.
create table if not exists tests (
    repo text,
    file text,
    unit integer,
    name text,
    full_name text,
    title_pattern text,
    line integer,
    end_line integer,
    static_cases integer
);

-- One row per file (unit 0) and per test. signals.ts says what each column counts.
create table if not exists signals (
    repo text,
    file text,
    unit integer,
    lines integer,
    tests integer,
    expects integer,
    helper_expects integer,
    weak_expects integer,
    call_expects integer,
    call_expects_with integer,
    call_expects_counted integer,
    sql_text_asserts integer,
    mocks integer,
    module_mocks integer,
    source_text_asserts integer,
    repo_text_asserts integer,
    literal_expects integer,
    fixture_imports integer,
    large_literal_expects integer,
    literal_lines integer,
    snapshot_asserts integer,
    inline_snapshots integer,
    digest_pins integer,
    count_pins integer,
    deleted_file_asserts integer,
    gated_suites integer,
    dependency_gates integer,
    machine_gates integer,
    git_shellouts integer,
    python_shellouts integer,
    real_waits integer,
    machine_paths integer,
    skipped integer,
    focused integer,
    test_commits integer,
    source_commits integer,
    co_change_commits integer,
    source text,
    source_lines integer,
    source_files integer,
    duration_ms double,
    data_subject boolean,
    failed boolean,
    standalone boolean
);

-- One row per file: how it compares with the other files of its repository.
create table if not exists likeness (
    repo text,
    file text,
    duplicate_of text,
    similar_file text,
    similar_share double,
    shared_harness_lines integer,
    shared_harness_files integer
);

-- One row per file that was read in part or not at all.
create table if not exists problems (repo text, file text, kind text, line integer, cause text, hides_tests boolean);

-- The scoring rules, from weights.ts, thresholds.ts and rates.ts.

create table if not exists weights (component text, weight double);

create table if not exists thresholds (name text, value double);

create table if not exists rates (term text, component text, rate double, most double, free double, reason text);

-- What was judged. These follow from the tables above and are filled again whenever those change.

-- One row per file or test and each term that applies to it. `value` is what the term adds to its
-- component before that is held to 1; `points` is what it adds to the score.
create table if not exists terms (
    repo text,
    file text,
    unit integer,
    term text,
    component text,
    value double,
    points double,
    reason text
);

-- One row per file or test and each trigger that fired for it. The lowest `rank` decides the finding.
create table if not exists triggers (
    repo text, file text, unit integer, rank integer, name text, finding text, message text, reason text
);

-- One row per file or test.
create table if not exists verdicts (
    repo text,
    file text,
    unit integer,
    score double,
    reasons text[],
    finding text,
    components struct(
        tautology double,
        weak double,
        mockBurden double,
        cost double,
        mirror double,
        environment double,
        skipped double
    )
);
