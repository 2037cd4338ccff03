-- One row per file or test to be judged, with all that is known of it. A test has no likeness.
create or replace temp table subjects as
select
    s.*,
    l.* exclude (repo, file, unit),
    expects + helper_expects as assertions,
    call_expects_with + call_expects_counted as exact_calls,
    greatest(tests, 1) as sites
from signals s
left join (select *, 0 as unit from likeness where repo = getvariable('repo')) l using (file, unit)
where s.repo = getvariable('repo');
