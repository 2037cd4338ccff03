-- One row per case: what was scanned, how much of it the report covers, and the kill rates of flagged and clean tests.
with reported_files as (
    select repo, file, true as in_report from bench_kills where unit = 0
),

scanned as (
    select
        repo,
        count(*) filter (unit = 0)::integer as files,
        count(*) filter (unit > 0)::integer as units,
        count(*) filter (unit > 0 and in_report)::integer as units_in_report,
        count(covered) filter (unit > 0)::integer as units_matched
    from signals
    left join reported_files using (repo, file)
    left join bench_kills using (repo, file, unit)
    where repo in $repos
    group by repo
),

sides as (
    select
        repo,
        count(*) filter (finding <> 'clean')::integer as flagged_units,
        round(avg(kill_rate) filter (finding <> 'clean'), 12) as flagged_unit_kill,
        count(*) filter (finding = 'clean')::integer as clean_units,
        round(avg(kill_rate) filter (finding = 'clean'), 12) as clean_unit_kill
    from bench_tests
    group by repo
)

select
    repo,
    scanned.* exclude (repo),
    coalesce(flagged_units, 0) as flagged_units,
    flagged_unit_kill,
    coalesce(clean_units, 0) as clean_units,
    clean_unit_kill,
    {
        mutants: mutants,
        killed: killed,
        survivedCovered: survived_covered,
        noCoverage: no_coverage,
        tests: tests,
        matchedUnits: units_matched
    } as "join"
from scanned
join bench_cases using (repo)
left join sides using (repo);
