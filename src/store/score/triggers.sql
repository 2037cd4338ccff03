-- One row per trigger that fired. verdicts.sql takes the finding of the first, and `explain` prints their messages.
delete from triggers where repo in $repos;

insert into triggers
with limits as (
    select map(list(name), list(value)) as t from thresholds
),

-- In order of precedence. Each is (name, finding, what was observed, its threshold, a reason if no term gives one).
evaluated as (
    select
        repo, file, unit, standalone,
        unit = 0 as is_file,
        lines > t['oversized_test_lines'] as is_long,
        -- A test inherits its file's mocks and source, so only its own length counts against it.
        is_file and levels['mockBurden'] > t['oversized_mock_burden'] as is_mock_heavy,
        -- A file that cannot fail has a full level, whatever its assertions.
        is_file and why is null and levels['weak'] > t['oversized_weak'] as is_weak,
        source_lines > t['oversized_source_lines'] and (is_long or is_mock_heavy or is_weak) as is_oversized,
        concat(coalesce(source, 'the source'), ' has ', source_lines, ' lines') as source_size,
        format('{:.0f}% of its lines are in {}', round(100 * similar_share), similar_file) as overlap,
        [
            case when why is not null then {
                name: 'cannot-fail', finding: 'cannot-fail', observed: concat(rule || ': ', why),
                threshold: if(is_file, format('{:.0f}% or more', 100 * t['cannot_fail_share']), null), reason: why} end,

            case when duplicate_of is not null then (
                'duplicate', 'duplicate', 'its text is that of ' || duplicate_of, null,
                if(standalone, 'identical to ' || duplicate_of, null)) end,
            case when standalone then (
                'standalone', 'review', 'it is a standalone script, whose checks are not judged', null,
                'standalone script: only size and runtime are scored') end,
            case when similar_share >= t['overlap_share'] then (
                'overlap', 'overlapping-tests', overlap, format('{:.0f}% or more', 100 * t['overlap_share']), null) end,
            case when repo_text_asserts > 0 and repo_text_asserts >= t['inspection_share'] * assertions then (
                'repo-text', 'source-inspection',
                format('{} of {} assertion{} on the text of repository files', repo_text_asserts, assertions,
                    if(assertions = 1, '', 's')),
                format('{:.0f}% or more', 100 * t['inspection_share']), null) end,

            case when restating > t['restating'] then (
                'tautology', 'restates-implementation',
                format('tautology is at {:.0f}% of its most{}', round(100 * least(1, restating)),
                    if(restating < levels['tautology'], ' without the text of repository files', '')),
                format('above {:.0f}%', 100 * t['restating']), null) end,
            case when machine_gates > 0 then (
                'machine-gates', 'restates-implementation',
                format('{} skip{} gated on one machine', machine_gates, if(machine_gates = 1, '', 's')),
                'any', null) end,

            case when python_shellouts > 0 then (
                'python', 'external-dependency',
                format('{} spawn{} of python or uv', python_shellouts, if(python_shellouts = 1, '', 's')),
                'any', null) end,
            case when dependency_gates >= t['dependency_share'] * sites then (
                'dependency-gates', 'external-dependency',
                format('{} of {} test{} gated on a tool, device or opt-in', dependency_gates, tests,
                    if(tests = 1, '', 's')),
                format('{:.0f}% or more', 100 * t['dependency_share']), null) end,

            case when is_oversized then (
                'large-source', 'oversized-unit', source_size, format('over {:.0f}', t['oversized_source_lines']),
                concat(source_size, ' in ' || nullif(source_files, 1) || ' files behind a barrel',
                    if(is_long, ', and the test ' || lines, ''))) end,
            case when is_oversized and is_long then (
                'long-test', 'oversized-unit', 'the test has ' || lines,
                format('over {:.0f}', t['oversized_test_lines']), null) end,
            case when is_oversized and is_mock_heavy then (
                'mock-burden', 'oversized-unit', format('mockBurden is at {:.0f}% of its most',
                    round(100 * levels['mockBurden'])),
                format('above {:.0f}%', 100 * t['oversized_mock_burden']), null) end,
            case when is_oversized and is_weak then (
                'weak', 'oversized-unit', format('weak is at {:.0f}% of its most', round(100 * levels['weak'])),
                format('above {:.0f}%', 100 * t['oversized_weak']), null) end,

            case when large_literal_expects >= t['literal_blocks'] and literal_lines >= t['literal_share'] * lines then (
                'literals', 'transcribes-fixture',
                format('{} multi-line literals fill {:.0f}% of it', large_literal_expects,
                    round(100.0 * literal_lines / greatest(lines, 1))),
                format('{:.0f} that fill {:.0f}%', t['literal_blocks'], 100 * t['literal_share']),
                large_literal_expects || ' multi-line literals') end,
            case when snapshot_asserts >= greatest(t['snapshots'], t['snapshot_share'] * tests) then (
                'snapshots', 'transcribes-fixture',
                format('{} file snapshots in {} test{}', snapshot_asserts, tests, if(tests = 1, '', 's')),
                format('{:.0f}, and {} for each test', t['snapshots'], t['snapshot_share']), null) end,
            case when digest_pins >= t['digests'] then (
                'digests', 'transcribes-fixture', digest_pins || ' pinned digests',
                format('{:.0f} or more', t['digests']), null) end,
            case when data_subject and literal_expects >= greatest(assertions, if(is_file, 1, t['unit_data_literals'])) then (
                'data-literals', 'transcribes-fixture',
                format('every assertion compares the data of {} with a literal', coalesce(source, 'the source')),
                    null, null) end,

            case when score >= t['review_score'] then (
                'score', 'review', 'its score is ' || replace(score::text, '.0', ''),
                format('{:.0f} or more', t['review_score']), null) end,
            case when focused > 0 then ('focused', 'review', '.only is left in', null, null) end,
            case when is_file and module_mocks >= t['review_module_mocks'] then (
                'module-mocks', 'review', module_mocks || ' module mocks',
                format('{:.0f} or more', t['review_module_mocks']),
                format('{:.0f} or more modules are replaced', t['review_module_mocks'])) end,
            case when similar_share >= t['review_share'] then (
                'similar', 'review', overlap, format('{:.0f}% or more', 100 * t['review_share']), null) end
        ] as candidates
    from (from subjects where repo in $repos)
    left join unable_to_fail($repos) using (repo, file, unit)
    left join totals($repos) using (repo, file, unit), limits
)

select repo, file, unit, rank, name, finding, concat(observed, ' (threshold: ' || threshold || ')') as message, reason
from (
    select repo, file, unit, standalone, generate_subscripts(candidates, 1) as rank, unnest(candidates, recursive := true)
    from evaluated
)
where name is not null and (not standalone or name in ('duplicate', 'standalone'));

-- The triggers of a file that count the findings of its tests. They rank after all of the file's own.
insert into triggers
select
    repo, file, unit, rank, counted.name, 'review' as finding,
    format('{} of its tests {} (threshold: {:.0f} or more)', flagged, observed, value) as message, null as reason
from flagged_tests($repos)
join (values
    (99, 'cannot-fail-tests', 'cannot-fail', 'cannot fail', 'review_cannot_fail_tests'),
    (100, 'restating-tests', 'restates-implementation', 'restate the implementation', 'review_restating_tests')
) as counted(rank, name, finding, observed, threshold) using (finding)
join thresholds on thresholds.name = threshold
where flagged >= value;
