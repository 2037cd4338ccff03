-- Applies the rules of shared/audit-rules.ts to the judged tests of one repository.
insert into audit_findings by name
with own_oracles as (
    from oracles where repo = $repo
),

tallies as (
    select
        file,
        unit,
        count(*) as oracles,
        count(*) filter (flaw_rule is null) as live,
        count(*) filter (flaw_rule is null and origin <> 'own') as live_elsewhere,
        count(*) filter (kind = 'call') as on_mocks,
        count(*) filter (self_comparison is not null) as self_comparisons,
        min(line) filter (self_comparison is not null) as self_comparison_line,
        min({line: line, text: self_comparison}) filter (self_comparison is not null).text as self_comparison,
        min({line: line, matcher: matcher}) as first_oracle
    from own_oracles
    group by file, unit
),

-- A throw or a call that is only named like a check may be dead on purpose, so it is no advice by itself.
defects as (
    select
        file, unit, line, flaw_rule as rule, flaw_detail as detail, false as fatal,
        kind <> 'implicit' and origin in ('own', 'helper') as worth_advice,
        false as about_test
    from own_oracles
    where flaw_rule is not null and origin <> 'subtest' and self_comparison is null
    union all
    -- These rules describe the whole test, so no one line or count of live assertions belongs in their message.
    select file, unit, line, rule, detail, fatal, true, rule in ('no-production-code', 'mock-tests-itself', 'only-setup-runs')
    from flaws
    where repo = $repo
),

defects_by_rule as (
    select
        file,
        unit,
        rule,
        count(distinct line) as places,
        min({line: line, detail: detail}) as earliest,
        bool_or(fatal) as fatal,
        bool_or(worth_advice) as worth_advice,
        bool_or(about_test) as about_test
    from defects
    group by file, unit, rule
),

defects_by_test as (
    select file, unit, bool_or(fatal) as fatal, min(earliest) as earliest, list(rule) filter (not about_test) as rules
    from defects_by_rule
    group by file, unit
),

judged as (
    select
        s.*,
        t.* exclude (file, unit),
        d.earliest as first_defect,
        t.live = 0 or coalesce(d.fatal, false) as cannot_fail,
        case
            when d.fatal then null
            -- A check that was dropped or swallowed shows that the author meant to check a result. Only "does not throw"
            -- accounts for an expression that is evaluated and not used.
            when t.oracles is null then if(
                d.rules is null or (d.rules = ['incomplete-assertion'] and p.kind = 'does-not-throw'), p.kind, null
            )
            when t.oracles = p.markers and coalesce(d.rules = ['always-true'], true) then if(
                p.kind in ('does-not-throw', 'compiles'), p.kind, null
            )
        end as purpose,
        if(purpose is null, '', format(
            '; {}: "{}" in its {}',
            case purpose
                when 'does-not-throw' then 'it is meant to show that nothing throws'
                when 'accepted' then 'it is meant to show that its input is accepted'
                when 'compiles' then 'it is meant for the type checker'
                when 'benchmark' then 'it is a benchmark'
                when 'regression' then 'it reproduces a named issue'
            end,
            p.quote,
            replace(replace(p.source, 'mark', 'declaration'), 'comment', 'comments')
        )) as stated_purpose
    from standings s
    left join purposes p using (repo, file, unit)
    left join tallies t using (file, unit)
    left join defects_by_test d using (file, unit)
    where s.repo = $repo and standing = 'judged'
),

zero_assertions as (
    select
        file,
        unit,
        'zero-assertion' as rule,
        coalesce(first_defect.line, line) as evidence_line,
        purpose is null as gates,
        coalesce(purpose, if(empty and first_defect is null, 'empty', null)) as situation,
        case
            when empty then '0 assertions: its body calls nothing'
            when helpers = 0 then format('0 assertions in {} line{}', end_line - line + 1, if(end_line = line, '', 's'))
            else format(
                '0 assertions in {} line{}, nor in the {} test-side definition{} that it reaches',
                end_line - line + 1, if(end_line = line, '', 's'), helpers, if(helpers = 1, '', 's')
            )
        end || coalesce('; ' || first_defect.detail, '') || stated_purpose as message
    from judged
    where oracles is null
),

recomputed_expectations as (
    select
        file,
        unit,
        'recomputed-expectation' as rule,
        self_comparison_line as evidence_line,
        purpose is null as gates,
        purpose as situation,
        format(
            '{} of {} assertion{} a value with itself: `{}` on line {}',
            self_comparisons, oracles,
            case when oracles = 1 then ' compares' when self_comparisons = 1 then 's compares' else 's compare' end,
            self_comparison, self_comparison_line
        ) || stated_purpose as message
    from judged
    where self_comparisons > 0 and not is_about_sameness(full_name)
),

mock_only_oracles as (
    select
        file,
        unit,
        'mock-only-oracle' as rule,
        first_oracle.line as evidence_line,
        false as gates,
        format(
            '{} of {} assertion{} on the calls of a mock, from `{}` on line {}',
            on_mocks, oracles, if(oracles = 1, ' is', 's are'), first_oracle.matcher, first_oracle.line
        ) as message
    from judged
    where on_mocks = oracles
),

-- A test with no oracle at all is already a zero-assertion, whose message names the defect.
dead_assertions as (
    select
        file,
        unit,
        rule,
        earliest.line as evidence_line,
        if(about_test, fatal, cannot_fail and purpose is null) as gates,
        if(about_test, null, purpose) as situation,
        if(about_test, earliest.detail, format(
            'line {}{}: {}; {}',
            earliest.line,
            if(places > 1, format(' and {} more', places - 1), ''),
            earliest.detail,
            if(cannot_fail, 'the test has no live assertion left', format('{} of {} check{} can still fail', live, oracles, if(oracles = 1, '', 's')))
        ) || stated_purpose) as message
    from defects_by_rule
    join judged using (file, unit)
    where oracles > 0 and (cannot_fail or worth_advice)
        -- This advice never gates, and is about tests that have no check but their own.
        and (rule <> 'conditional-assertion' or (not cannot_fail and live_elsewhere = 0))
),

outside_tests as (
    select file, unit, rule, line as evidence_line, false as gates, detail as message
    from defects
    where unit = 0
)

select $repo as repo, *
from (
    from zero_assertions
    union all by name from recomputed_expectations
    union all by name from mock_only_oracles
    union all by name from dead_assertions
    union all by name from outside_tests
);
