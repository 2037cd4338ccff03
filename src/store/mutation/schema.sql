-- The mutation data of one repository. Running this script again clears it.
drop schema if exists mutation cascade;
create schema mutation;

-- One row for each location of a reported test. A test that was not found in the scan has one row, without a unit.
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

-- One row per killed or surviving mutant that a test covers. Time-outs are left out, since they name no killer.
create view mutation.judged as
select
    *,
    len(killed_by) / len(covered_by) as killer_share
from mutation.mutants
where status in ('Killed', 'Survived') and len(covered_by) > 0;

-- One row: the number of mutants with each status, over all reports.
create view mutation.totals as
select
    count(*)::integer as mutants,
    (count(*) filter (status = 'Killed'))::integer as killed,
    (count(*) filter (status = 'Survived'))::integer as survived_covered,
    (count(*) filter (status = 'NoCoverage'))::integer as no_coverage,
    (count(*) filter (status = 'Timeout'))::integer as timed_out
from mutation.mutants;
