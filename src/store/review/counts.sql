-- One row per side that has tests.
select
    repo as side,
    count(*)::integer as tests,
    count(rule)::integer as cannot_fail,
    count(*) filter (skipped)::integer as skipped
from audit_tests
left join gated_tests(['before', 'after']) using (repo, file, unit)
group by repo;
