-- What a benchmark adds to a scan. Each table has a `repo` column, so its rows go whenever the repository is scanned
-- again, and can never describe the tests of another scan.

-- One row per case. `inputs` stands for what the manifest gave it, and `build` for the program that scanned it.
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

-- One row per file that a close read rated.
create table if not exists bench_reads (repo text, file text, rating double);
