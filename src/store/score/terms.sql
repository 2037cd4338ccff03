-- Every point of every score. A term is `n` out of `whole`; its record in rates.ts has its rate and reason.
delete from terms where repo in $repos;

insert into terms
with observed as (
    select
        repo, file, unit, standalone,
        coalesce(duplicate_of, similar_file, '') as partner,
        coalesce(shared_harness_files, 0) as copies,
        unnest([
            {term: 'bare-calls', n: call_expects - call_expects_with - call_expects_counted, whole: assertions},
            (if(module_mocks > 0, 'exact-calls', 'injected-calls'), call_expects_with + call_expects_counted, assertions),
            ('cannot-fail', (why is not null)::integer, 1),
            ('repo-text', repo_text_asserts, assertions),
            (if(mocks > 0, 'mocked-sql', 'sql'), sql_text_asserts, assertions),
            ('git', git_shellouts, 1),

            ('weak', weak_expects, assertions),
            ('checks-nothing', (why is not null)::integer, 1),

            ('module-mocks', module_mocks, 1),
            ('stubs', mocks - module_mocks, sites),

            (if(standalone, 'script-size', 'size'), lines, sites),
            ('runtime', duration_ms, 1000),
            (if(duplicate_of is null, 'similar', 'duplicate'), if(duplicate_of is null, similar_share, 1), 1),
            ('harness', shared_harness_lines, 1),

            ('digests', digest_pins, 1),
            ('counts', count_pins, assertions),
            ('snapshots', snapshot_asserts, sites),
            ('inline-snapshots', inline_snapshots, assertions),
            ('deleted-files', deleted_file_asserts, 1),
            ('data-literals', if(data_subject, literal_expects, 0), assertions),
            ('literal-lines', literal_lines, lines),

            ('python', python_shellouts, 1),
            ('waits', real_waits, 1),
            ('machine-paths', machine_paths, 1),
            ('dependency-gates', dependency_gates, sites),

            ('skipped', skipped, sites),
            ('machine-gates', machine_gates, 1),
            ('focused', focused, 1)
        ], recursive := true)
    from (from subjects where repo in $repos)
    left join unable_to_fail($repos) using (repo, file, unit)
),

rated as (
    select *, n / greatest(whole, 1) as ratio, least(most, rate * (ratio - free)) as value
    from observed join rates using (term)
    where n > 0 and (not standalone or term in ('script-size', 'runtime'))
),

scaled_weights as (
    select component, 100 * weight / sum(weight) over () as weight from weights
)

select
    repo, file, unit, term, component, value,
    -- The terms of a saturated component share its weight in proportion.
    weight * value / greatest(1, sum(value) over (partition by repo, file, unit, component)) as points,
    format(replace(reason, '(s)', if(n = 1, '', 's')), n, whole::double, ratio, 100 * ratio, partner, copies)
        .regexp_replace('^0% ', 'under 1% ')
        .regexp_replace('^0\.0 ', 'under 0.1 ') as reason
from rated join scaled_weights using (component)
where value > 0;
