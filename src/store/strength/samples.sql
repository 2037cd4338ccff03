-- One row per case, with its training samples. Tests without a check are left out, since a rule caps their strength.
with inputs as (
    select repo, file, unit, list(input order by feature) as inputs
    from strength_terms($repos)
    where fails = 'on-check'
    group by repo, file, unit
),

-- The mean of a test's ranks by kill lift and by kill rate, with ties averaged.
targets as (
    select
        repo,
        file,
        unit,
        (percent_rank() over by_lift + cume_dist() over by_lift + percent_rank() over by_rate + cume_dist() over by_rate)
            / 4 as target
    from bench_tests
    window by_lift as (partition by repo order by kill_lift), by_rate as (partition by repo order by kill_rate)
)

select
    repo,
    mode(language order by language) as language,
    list({inputs: inputs, target: target} order by file, unit) as samples
from inputs
join targets using (repo, file, unit)
join files using (repo, file)
group by repo;
