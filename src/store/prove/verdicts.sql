-- One row per site.
with pairs as (
    -- A site fails under a fault if any of its cases does. A forced throw counts only where an assertion noticed it.
    select
        site,
        fault,
        bool_or(outcome <> 'pass') as failed,
        bool_or(outcome = 'assertion') as asserted,
        bool_or(sampled) as sampled
    from prove.attempts
    where hit and (fault > 0 or outcome = 'assertion')
    group by site, fault
),

lifts as (
    -- Only the sample counts: the search that follows it stops at the first catch.
    -- A fault that every test treats alike has no surplus, and counts as such where the sample passed over it.
    select site, coalesce(sum(surplus), 0) / nullif(count(surplus) + any_value(passed_over), 0) as lift
    from (select site, max(passed_over) as passed_over from prove.cases group by site)
    left join (
        select site, failed::integer - avg(failed::integer) over (partition by fault) as surplus
        from pairs
        where sampled
    ) using (site)
    group by site
),

counts as (
    select
        site,
        count(*) as tried,
        count(*) filter (failed) as caught,
        bool_or(asserted) as asserted
    from pairs
    group by site
),

runs as (
    select
        site,
        bool_and(status = 'skipped') as all_skipped,
        bool_or(status = 'failing') as failing,
        bool_or(status in ('unrepeatable', 'tainted') or confirmation = 'not-repeatable') as unrepeatable,
        bool_or(status = 'budget' or confirmation is not distinct from 'budget') as unfinished,
        bool_or(spawned or confirmation = 'elsewhere') as spawned,
        bool_or(confirmation = 'load-time') as at_load_time,
        sum(reached) as reached,
        bool_and(reached = 0 or coalesce(confirmation in ('confirmed', 'unneeded'), false)) as confirmed
    from prove.cases
    group by site
),

findings as (
    select
        site,
        spared,
        case
            when asserted then 'catches'
            -- A slow test that crashed under its first few faults has not shown that it does nothing else.
            when caught > 0 and (not unfinished or tried >= 16) then 'crashes-only'
            when coalesce(all_skipped, skipped) then 'skipped'
            when failing and reads_source then 'load-time'
            when failing then 'failing'
            when out_of_time then 'budget'
            when reached is null then 'not-run'
            when unrepeatable then 'not-repeatable'
            when unfinished then 'budget'
            when spawned then 'elsewhere'
            when checks_types then 'types'
            when reached = 0 and runs_no_production then 'runs-nothing'
            when checks_resources then 'resources'
            when uses_opaque_code then 'elsewhere'
            when reached = 0 or at_load_time then 'load-time'
            when confirmed and tried > 0 then 'blind'
            else 'not-repeatable'
        end as finding,
        finding in ('catches', 'crashes-only', 'blind', 'runs-nothing') as judged
    from prove.sites
    left join counts using (site)
    left join runs using (site)
)

select
    site,
    if(judged, finding, 'unknown') as verdict,
    if(judged, null, finding) as cause,
    finding in ('blind', 'runs-nothing') and not spared as gates,
    coalesce(tried, 0)::integer as tried,
    coalesce(caught, 0)::integer as caught,
    -- Rounded, because the order of a parallel sum would show in its last digits. Adding 0 turns -0 into 0.
    round(lift, 6) + 0 as lift
from findings
left join counts using (site)
left join lifts using (site)
order by site;
