-- The score, finding and reasons of every file and test.
delete from verdicts where repo in $repos;

insert into verdicts
with fired as (
    select
        repo, file, unit,
        arg_min(finding, rank) as finding,
        bool_or(name <> 'restating-tests') as has_own_trigger,
        list(reason order by rank) as trigger_reasons
    from triggers
    where repo in $repos
    group by repo, file, unit
),

-- A file names its tests that restate the implementation, even when they are too few to fire a trigger.
restating_tests as (
    select
        repo, file, unit,
        concat(
            flagged, if(flagged = 1, ' test restates the implementation (line ', ' tests restate the implementation (lines '),
            array_to_string(first_lines, ', '), if(flagged > 5, ' and more)', ')')
        ) as restating_reason
    from flagged_tests($repos)
    where finding = 'restates-implementation'
)

select
    repo, file, unit,
    coalesce(score, 0) as score,
    list_concat(
        -- A term whose weight is 0 is still named where it may be behind the finding.
        list_transform(list_filter(term_reasons, lambda r: r.rank < 0 or has_own_trigger), lambda r: r.reason),
        list_filter(list_append(trigger_reasons, restating_reason), lambda reason: reason is not null)
    ) as reasons,
    coalesce(finding, 'clean') as finding,
    (
        coalesce(levels['tautology'], 0),
        coalesce(levels['weak'], 0),
        coalesce(levels['mockBurden'], 0),
        coalesce(levels['cost'], 0),
        coalesce(levels['mirror'], 0),
        coalesce(levels['environment'], 0),
        coalesce(levels['skipped'], 0)
    ) as components
from (select repo, file, unit from signals where repo in $repos)
left join totals($repos) using (repo, file, unit)
left join fired using (repo, file, unit)
left join restating_tests using (repo, file, unit);
