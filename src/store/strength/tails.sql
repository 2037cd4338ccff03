-- One row per case: the mean kill rate of the tenth of its tests with the least strength, and of the others.
with tenths as (
    select repo, kill_rate, ntile(10) over (partition by repo order by strength, file, unit) as tenth
    from bench_tests
    where repo in $repos and strength is not null
)
select
    repo,
    round(avg(kill_rate) filter (tenth = 1), 12) as weakest_tenth,
    round(avg(kill_rate) filter (tenth > 1), 12) as rest
from tenths
group by repo;
