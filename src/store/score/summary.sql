-- One row: the totals of a repository's reported files.
with reported as (
    select *
    from signals join verdicts using (repo, file, unit) join files using (repo, file)
    where repo = $repo and reported
),

file_totals as (
    select
        count(*) as files,
        count_if(standalone) as standalone_files,
        sum(lines) as lines,
        sum(tests) as tests,
        sum(expects) as expects,
        sum(weak_expects) as weak_expects,
        sum(mocks) as mocks,
        sum(module_mocks) as module_mocks,
        histogram(finding) as findings,
        round(median(score), 1) as median,
        round(quantile_cont(score, 0.9), 1) as p90,
        sum(shared_harness_lines) as shared_harness_lines,
        count_if(shared_harness_lines > 0) as shared_harness_files
    from reported join likeness using (repo, file)
    where unit = 0
),

test_totals as (
    select
        count(*) as units,
        count_if(finding <> 'clean') as flagged_units,
        sum(greatest(static_cases - 1, 0)) as static_case_expansion,
        count_if(static_cases is null) as dynamic_case_sites
    from reported join tests using (repo, file, unit)
)

select * from file_totals, test_totals;
