-- One row per reported file and per test of one, with the columns in the order of the JSON report.
-- Files come first, in the order of `worstFirst` in shared/rows.ts; then tests, in source order.
select
    s.* exclude (
        repo, file, test_commits, source_commits, co_change_commits, source, source_lines, source_files,
        duration_ms, data_subject, failed, standalone, duplicate_of, similar_file, similar_share, assertions, sites
    ) replace (
        coalesce(shared_harness_lines, 0) as shared_harness_lines,
        coalesce(shared_harness_files, 0) as shared_harness_files
    ),
    test_commits, source_commits, co_change_commits,
    source, source_lines, source_files, duplicate_of,
    case when similar_file is not null then {file: similar_file, share: similar_share} end as similar_to,
    duration_ms, data_subject, failed, standalone,
    file, score, reasons, finding, strength, coalesce(strength_causes, []) as strength_causes, [] as units, components,
    name, full_name, title_pattern, line, end_line, static_cases, features, cannot_fail
from subjects s
join verdicts using (repo, file, unit)
join files using (repo, file)
left join tests using (repo, file, unit)
left join strengths using (repo, file, unit)
left join (
    select repo, file, unit, struct_pack(*columns(* exclude (repo, file, unit))) as features from features
) using (repo, file, unit)
left join (
    select repo, file, unit, {rule: rule, message: message} as cannot_fail from gated_tests([$repo])
) using (repo, file, unit)
where repo = $repo and reported
order by unit, finding = 'cannot-fail' desc, score desc, file;
