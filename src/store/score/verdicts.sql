-- The score, finding and reasons of every file and test.
insert into verdicts
with limits as (
    select map(list(name), list(value)) as t from thresholds
),

by_component as (
    select
        repo,
        file,
        unit,
        component,
        -- Rounded so that a sum which is exactly on a threshold does not slip past it.
        round(least(1, sum(value)), 9) as level,
        sum(value) filter (term <> 'repo-text') as restating,
        sum(points) as points,
        list({rank: -round(points, 9), term: term, reason: reason}) as explained
    from terms
    where repo in $repos
    group by repo, file, unit, component
),

totals as (
    select
        repo,
        file,
        unit,
        round(round(sum(points), 9), 1) as score,
        map(list(component), list(level)) as levels,
        round(max(restating) filter (component = 'tautology'), 9) as restating,
        list_sort(flatten(list(explained))) as explained
    from by_component
    group by repo, file, unit
),

-- The triggers in order of precedence; null when none fires.
triggered as (
    select
        repo,
        file,
        unit,
        score,
        levels,
        explained,
        unit = 0 as is_file,
        -- A test inherits its file's mocks and source, so it answers only for its own length.
        source_lines > t['oversized_source_lines'] and (
            lines > t['oversized_test_lines']
            or is_file and (levels['mockBurden'] > t['oversized_mock_burden'] or levels['weak'] > t['oversized_weak'])
        ) as oversized,
        large_literal_expects >= t['literal_blocks'] and literal_lines >= t['literal_share'] * lines as mostly_literal,
        is_file and module_mocks >= t['review_module_mocks'] as heavily_mocked,
        case
            when duplicate_of is not null then 'duplicate'
            when standalone then 'review'
            when similar_share >= t['overlap_share'] then 'overlapping-tests'
            when repo_text_asserts > 0 and repo_text_asserts >= t['inspection_share'] * assertions
                then 'source-inspection'
            when restating > t['restating'] or machine_gates > 0 then 'restates-implementation'
            when python_shellouts > 0 or dependency_gates >= t['dependency_share'] * sites then 'external-dependency'
            when oversized then 'oversized-unit'
            when mostly_literal
                or snapshot_asserts >= greatest(t['snapshots'], t['snapshot_share'] * tests)
                or digest_pins >= t['digests']
                or data_subject and literal_expects >= greatest(assertions, if(is_file, 1, t['unit_data_literals']))
                then 'transcribes-fixture'
            when score >= t['review_score'] or heavily_mocked or focused > 0 or similar_share >= t['review_share']
                then 'review'
        end as own_finding,
        -- Reasons for the triggers that no term explains.
        if(standalone, ['identical to ' || duplicate_of, 'standalone script: only size and runtime are scored'], [
            case when oversized then concat(
                coalesce(source, 'the source'), ' has ', source_lines, ' lines',
                ' in ' || nullif(source_files, 1) || ' files behind a barrel',
                case when lines > t['oversized_test_lines'] then ', and the test ' || lines end
            ) end,
            case when mostly_literal then large_literal_expects || ' multi-line literals' end,
            case when heavily_mocked then t['review_module_mocks']::integer || ' or more modules are replaced' end
        ]) as notes
    from subjects left join totals using (repo, file, unit), limits
    where repo in $repos
),

-- One row per file that has tests which restate the implementation, with the first few of their lines.
restating_tests as (
    select
        repo,
        file,
        0 as unit,
        count(*) >= (select t['review_restating_tests'] from limits) as many,
        concat(
            count(*), if(count(*) = 1, ' test restates', ' tests restate'), ' the implementation (',
            if(count(*) = 1, 'line ', 'lines '), array_to_string(min(line, 5), ', '),
            if(count(*) > 5, ' and more)', ')')
        ) as restating_note
    from (select repo, file, unit from triggered where own_finding = 'restates-implementation')
    join (select repo, file, unit, line from tests where repo in $repos) using (repo, file, unit)
    group by repo, file
)

select
    repo,
    file,
    unit,
    coalesce(score, 0) as score,
    list_concat(
        -- A term whose weight is 0 is still named where it may be behind the finding.
        list_transform(list_filter(explained, lambda e: e.rank < 0 or own_finding is not null), lambda e: e.reason),
        list_filter(notes || [restating_note], lambda note: note is not null)
    ) as reasons,
    coalesce(own_finding, if(many, 'review', 'clean')) as finding,
    (
        coalesce(levels['tautology'], 0),
        coalesce(levels['weak'], 0),
        coalesce(levels['mockBurden'], 0),
        coalesce(levels['cost'], 0),
        coalesce(levels['mirror'], 0),
        coalesce(levels['environment'], 0),
        coalesce(levels['skipped'], 0)
    ) as components
from triggered left join restating_tests using (repo, file, unit);
