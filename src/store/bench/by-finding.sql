-- One row per case and finding, for tests and again for files. A file's rate is that in its own source.
with rated as (
    select repo, true as of_tests, finding, kill_rate from bench_tests
    union all
    select repo, false as of_tests, finding, own_rate from bench_files where own_rate is not null
)
select repo, of_tests, finding, count(*)::integer as n, round(avg(kill_rate), 12) as kill_rate
from rated
where repo in $repos
group by repo, of_tests, finding;
