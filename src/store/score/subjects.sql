-- One row per file or test, with all that is known of it. A test has no likeness.
create or replace view subjects as
select
    *,
    expects + helper_expects as assertions,
    greatest(tests, 1) as sites
from signals
left join (select *, 0 as unit from likeness) using (repo, file, unit);
