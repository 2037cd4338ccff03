-- The evidence for one repository. Running this again starts afresh.
drop schema if exists mutation cascade;
create schema mutation;

-- One row for each place where a test is written. A test that matches no site has one row, without a unit.
create table mutation.places (
    test integer not null,
    attributed boolean not null,
    sampled boolean not null,
    file varchar,
    source varchar,
    unit integer
);

-- One row per mutant. Tests stay in lists, since a large report has tens of millions of pairs.
create table mutation.mutants (
    mutant integer not null,
    source varchar not null,
    status varchar not null,
    attributed boolean not null,
    covered_by integer[] not null,
    killed_by integer[] not null
);

-- One row per mutant that says something about single tests. A time-out names no killer, so it does not.
create view mutation.judged as
select
    *,
    len(killed_by) / len(covered_by) as killer_share
from mutation.mutants
where status in ('Killed', 'Survived') and len(covered_by) > 0;

-- One row: the mutants of all the reports, by what became of them.
create view mutation.totals as
select
    count(*)::integer as mutants,
    (count(*) filter (status = 'Killed'))::integer as killed,
    (count(*) filter (status = 'Survived'))::integer as survived_covered,
    (count(*) filter (status = 'NoCoverage'))::integer as no_coverage,
    (count(*) filter (status = 'Timeout'))::integer as timed_out
from mutation.mutants;
