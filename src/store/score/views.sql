-- One row per file or test, with its signals. Only a file has likeness.
create or replace view subjects as
select *, expects + helper_expects as assertions, greatest(tests, 1) as sites
from signals
left join (select *, 0 as unit from likeness) using (repo, file, unit);

-- "line 3", or "lines 3, 8 and more" when `total` is larger than the list.
create or replace macro named_lines(lines, total) as
    concat(if(total = 1, 'line ', 'lines '), array_to_string(lines, ', '), if(total > len(lines), ' and more', ''));

-- One row per test that cannot fail, and per file in which enough of the tests cannot. `why` is its first reason.
create or replace macro unable_to_fail(repos) as table
with of_tests as (
    select repo, file, unit, rule, message as why from gated_tests(repos)
    union all
    select repo, file, unit, verdict, reason
    from (from proofs where repo in repos and gates) anti join gated_tests(repos) using (repo, file, unit)
),
by_file as (
    select repo, file, 0 as unit, count(*) as unable, min(line, 5) as first_lines
    from of_tests join (from tests where repo in repos) using (repo, file, unit)
    group by repo, file
)
from of_tests
union all by name
select
    repo, file, unit,
    format('{} of {} test{} cannot fail ({})', unable, tests, if(tests = 1, '', 's'), named_lines(first_lines, unable)) as why
from by_file
join (select repo, file, tests from signals where repo in repos and unit = 0) using (repo, file)
where unable >= tests * (select value from thresholds where name = 'cannot_fail_share');

-- One row per file or test that has terms: its score, and the level of each component from 0 to 1.
create or replace macro totals(repos) as table
with by_component as (
    select
        repo, file, unit, component,
        -- Rounded so that a sum which is exactly on a threshold does not slip past it.
        round(least(1, sum(value)), 9) as level,
        sum(value) filter (term not in ('repo-text', 'cannot-fail')) as without_repo_text,
        sum(points) as points,
        list({rank: -round(points, 9), term: term, reason: reason}) as term_reasons
    from terms
    where repo in repos
    group by repo, file, unit, component
)
select
    repo, file, unit,
    round(round(sum(points), 9), 1) as score,
    map(list(component), list(level)) as levels,
    round(max(without_repo_text) filter (component = 'tautology'), 9) as restating,
    list_sort(flatten(list(term_reasons))) as term_reasons
from by_component
group by repo, file, unit;

-- One row per file and finding: how many of its tests have it by their first trigger, and their first five lines.
create or replace macro flagged_tests(repos) as table
select repo, file, 0 as unit, finding, count(*) as flagged, min(line, 5) as first_lines
from (select repo, file, unit, arg_min(finding, rank) as finding from triggers where repo in repos group by all)
join (from tests where repo in repos) using (repo, file, unit)
group by repo, file, finding;
