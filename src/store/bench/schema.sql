-- The tables that a benchmark adds. Each has a `repo` column, so scanning a repository again deletes its rows and they
-- cannot go out of date.

-- One row per case. `inputs` is a hash of its inputs in the manifest, and `build` identifies the build that scanned it.
create table if not exists bench_cases (
    repo text,
    inputs text,
    build text,
    pin text,
    mutants integer,
    killed integer,
    survived_covered integer,
    no_coverage integer,
    tests integer,
    notes text[]
);

-- One row per file (unit 0) and per test that the case's report has evidence for.
create table if not exists bench_kills (
    repo text,
    file text,
    unit integer,
    covered integer,
    kill_rate double,
    kill_lift double,
    own_covered integer,
    own_rate double,
    pooled_with integer
);

-- One row per file that `useless read` rated.
create table if not exists bench_reads (repo text, file text, rating double);

-- One row per test that `useless prove` ran.
create table if not exists bench_proofs (repo text, file text, unit integer, lift double);
