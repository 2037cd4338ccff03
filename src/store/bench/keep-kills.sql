-- Copies one case's figures out of the schema `mutation`, which numbers a file's tests from 0.
insert into bench_kills by name
select $repo::text as repo, file, 0 as unit, covered, kill_rate, kill_lift, own_covered, own_rate
from mutation.file_kills
union all by name
select $repo::text as repo, file, unit + 1 as unit, covered, kill_rate, kill_lift, pooled_with
from mutation.test_kills;
