-- One row for the named repositories together, and one per repository, language and runner. A null list selects all.
create or replace macro main.statistics_of(names) as table
with chosen as (
    select repo, stale from stored.repos
    where (failure is null or stale) and (names is null or list_contains(names, repo))
),

gating as (
    select repo, file, count(distinct unit) as gated_tests from stored.audit_findings where gates group by repo, file
),

-- A repository without tests keeps one row of nulls, so that it is listed.
measured as (
    select
        repo, file, language, coalesce(runner, 'unknown') as runner,
        score, finding, tests, lines, shared_harness_lines, gated_tests, chosen.stale
    from chosen left join main.files using (repo) left join gating using (repo, file)
),

grouped as (
    select
        case 0
            when grouping(repo) then 'repo'
            when grouping(language) then 'language'
            when grouping(runner) then 'runner'
            else 'corpus'
        end as scope,
        coalesce(repo, language, runner) as name,
        count(distinct repo) filter (file is not null)::integer as repos,
        count(file)::integer as files,
        coalesce(sum(tests), 0)::integer as tests,
        coalesce(sum(lines), 0)::double as lines,
        round(median(score), 1) as median,
        round(quantile_cont(score, 0.9), 1) as p90,
        count(*) filter (finding <> 'clean')::integer as flagged,
        round(flagged / nullif(files, 0), 4) as flagged_share,
        coalesce(histogram(finding) filter (finding <> 'clean'), map {})::map(text, integer) as findings,
        coalesce(sum(shared_harness_lines), 0)::integer as duplicated_setup_lines,
        count(*) filter (shared_harness_lines > 0)::integer as duplicated_setup_files,
        coalesce(sum(gated_tests), 0)::integer as cannot_fail,
        coalesce(bool_or(stale), false) as stale
    from measured
    group by grouping sets ((), (repo), (language), (runner))
)

select
    * exclude (stale),
    -- Percentile rank within the scope: the share of the other rows that are lower.
    if(files > 0, round(percent_rank() over (peers order by median), 4), null) as median_standing,
    if(files > 0, round(percent_rank() over (peers order by p90), 4), null) as p90_standing,
    if(files > 0, round(percent_rank() over (peers order by flagged_share), 4), null) as flagged_standing,
    stale
from grouped
where files > 0 or scope in ('repo', 'corpus')
window peers as (partition by scope, files > 0);

create or replace view main.statistics as from main.statistics_of(null::text[]);
