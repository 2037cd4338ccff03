-- What was examined in the reported files: first one row for all languages, then one for each.
with self_comparing as (
    select distinct file, unit, true as compares_itself
    from oracles
    where repo = $repo and self_comparison is not null
)

select
    language,
    count(distinct file)::integer as files,
    count(*)::integer as tests,
    count(*) filter (standing = 'judged')::integer as judged,
    count(*) filter (standing = 'skipped')::integer as skipped,
    count(*) filter (standing = 'exempted')::integer as exempted,
    count(*) filter (standing = 'unread')::integer as unread,
    count(*) filter (standing = 'judged' and compares_itself and is_about_sameness(full_name))::integer as declined
from standings
join files using (repo, file)
left join self_comparing using (file, unit)
where repo = $repo and reported
group by rollup (language)
order by language nulls first;
