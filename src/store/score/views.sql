-- One row per file or test, with its signals. Only a file has likeness.
create or replace view subjects as
select *, expects + helper_expects as assertions, greatest(tests, 1) as sites
from signals
left join (select *, 0 as unit from likeness) using (repo, file, unit);

-- One row per file or test that has terms: its score, and the level of each component from 0 to 1.
create or replace macro totals(repos) as table
with by_component as (
    select
        repo, file, unit, component,
        -- Rounded so that a sum which is exactly on a threshold does not slip past it.
        round(least(1, sum(value)), 9) as level,
        sum(value) filter (term <> 'repo-text') as without_repo_text,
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
