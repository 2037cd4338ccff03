-- The outcomes of one run of `useless prove`.
create schema prove;

-- One row per test in the source, with what the static facts say of it.
create table prove.sites (
    site integer not null,
    skipped boolean not null,
    -- It is exempted, or its stated purpose is not to throw.
    spared boolean not null,
    runs_no_production boolean not null,
    checks_types boolean not null,
    -- It asserts on the text of the source, which holds the faults in the copy.
    reads_source boolean not null,
    -- It measures time or memory.
    checks_resources boolean not null,
    -- It uses production code that holds no faults, such as a Vue component.
    uses_opaque_code boolean not null,
    -- The run's budget ended before its file did.
    out_of_time boolean not null
);

-- One row per test that a runner ran. A table of cases is one site.
create table prove.cases (
    site integer not null,
    status varchar not null,
    reached integer not null,
    -- The faults that its sample left out because the pilot tests all treated them alike.
    passed_over integer not null,
    spawned boolean not null,
    -- What fresh processes found: `confirmed`, `unneeded`, or why they could not tell. Null if none ran.
    confirmation varchar
);

-- One row per run of a case under a fault. A negative fault is a forced throw.
create table prove.attempts (
    site integer not null,
    fault double not null,
    outcome varchar not null,
    hit boolean not null,
    sampled boolean not null
);
