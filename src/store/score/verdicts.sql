-- The score, finding and reasons of every file and test.
delete from verdicts where repo in $repos;

insert into verdicts
with fired as (
    select
        repo, file, unit,
        arg_min(finding, rank) as finding,
        bool_or(name not in ('cannot-fail-tests', 'restating-tests')) as has_own_trigger,
        max(reason) filter (name = 'cannot-fail') as first_reason,
        list(reason order by rank) filter (name <> 'cannot-fail') as trigger_reasons
    from triggers
    where repo in $repos
    group by repo, file, unit
),

-- A file names its tests that cannot fail or restate the implementation, even when they are too few to fire a trigger.
named_tests as (
    select
        repo, file, unit,
        max(format('{} test{} cannot fail ({})', flagged, if(flagged = 1, '', 's'), named_lines(first_lines, flagged)))
            filter (finding = 'cannot-fail') as unable_reason,
        max(format(
            '{} {} the implementation ({})',
            flagged, if(flagged = 1, 'test restates', 'tests restate'), named_lines(first_lines, flagged)
        )) filter (finding = 'restates-implementation') as restating_reason
    from flagged_tests($repos)
    group by repo, file, unit
)

select
    repo, file, unit,
    coalesce(score, 0) as score,
    list_concat(
        [coalesce(first_reason, unable_reason)],
        -- A term whose weight is 0 is still named where it may be behind the finding. The first reason speaks for the
        -- two terms of a row that cannot fail.
        list_filter(
            term_reasons, lambda r: (r.rank < 0 or has_own_trigger) and r.term not in ('cannot-fail', 'checks-nothing')
        ).list_transform(lambda r: r.reason),
        trigger_reasons,
        [restating_reason]
    ).list_filter(lambda reason: reason is not null) as reasons,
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
left join named_tests using (repo, file, unit);
