-- One row per change to a test. A column that starts with `site` says which code it is about.
with pairs as materialized (
    -- Today's tests, each with its earlier self if it has one. Nothing is said where either side could not be read.
    select n.id, o, n, n.reason is not null and o.reason is null as is_newly_exempted
    from sides n
    left join test_pairs p on p.new_id = n.id
    left join sides o on o.id = p.old_id
    where n.repo = 'after' and not n.is_unknown and n.standing <> 'unread' and o.standing is distinct from 'unread'
),

findings as materialized (
    select t.id, f.rule, f.gates, f.situation, f.message, f.evidence_line
    from audit_findings f
    join compared_tests t using (repo, file, unit)
),

-- A finding can depend on what a title says, and a new title is no change.
judged_again as materialized (
    from pairs where not coalesce(o.deep_code = n.deep_code and o.full_name <> n.full_name and o.standing = n.standing, false)
),

cannot_fail as materialized (
    select
        p.id, 'cannot-fail' as kind, true as gates, p.n.line as line, f.evidence_line as site_line,
        format('{}: {}', f.rule, f.message) as message, f.rule, f.situation
    from judged_again p
    join findings f on f.id = p.id
    left join findings old on old.id = p.o.id and old.rule = f.rule
    where f.gates and not coalesce(old.gates or (old.situation is not null and p.o.deep_code = p.n.deep_code), false)
    qualify row_number() over (partition by p.id order by f.rule) = 1
),

focused as (
    select id, 'focused' as kind, true as gates, n.focus_line as line,
        format('this {} is focused, so the runner leaves out the tests beside it', n.focus_kind) as message
    from pairs
    where n.focus_kind is not null
    window site as (partition by n.file, n.focus_line)
    qualify row_number() over (site order by id) = 1 and not bool_or(o.focus_kind is not distinct from n.focus_kind) over site
),

-- An assertion that is not understood may be exact. One that now checks only a size or a truth no longer is.
still_exact as (
    select distinct test_id as id, true as has_exact
    from compared_checks c
    anti join (from losses where n.form in ('size', 'truth', 'count') and n.form <> o.form) l on l.n.id = c.id
    where exactness = 3 or (exactness is null and not is_uncertain)
),

weakened as materialized (
    select
        p.id,
        'weakened' as kind,
        bool_or(l.o.exactness is not distinct from 3) over (partition by p.id) and has_exact is null as gates,
        coalesce(l.n.line, p.n.line) as line,
        l.how = 'removed' as site_at_base,
        -- A helper's assertion that is gone with the call of the helper is shown as that call.
        site_at_base and l.o.via is not null and kept.code is null as is_call,
        if(is_call, p.o.file, coalesce(l.n.site_file, l.o.site_file)) as site_file,
        if(is_call, l.o.line, coalesce(l.n.site_line, l.o.site_line)) as site_line,
        if(is_call, l.o.line, coalesce(l.n.site_end_line, l.o.site_end_line)) as site_end_line,
        if(is_call, l.o.via, l.o.text) as before,
        l.n.text as after,
        l.what
            || coalesce(' (' || l.n.flaw || ')', '')
            || if(is_call, '', coalesce(', behind `' || coalesce(l.n.via, l.o.via) || '`', ''))
            || if(after is null, format(': `{}`', before), format(': `{}` is now `{}`', before, after)) as message
    from losses l
    join pairs p on p.id = l.pair
    left join still_exact on still_exact.id = p.id
    left join (select distinct test_id, via, '' as code from compared_checks) kept on kept.test_id = p.id and kept.via = l.o.via
    anti join cannot_fail on cannot_fail.id = p.id
    where not p.n.skipped and not p.o.skipped
    qualify row_number() over (partition by p.id, site_file, site_line, before, after order by l.o.id) = 1
),

skipped as (
    select id, 'skipped' as kind, false as gates, n.line as line,
        if(n.skipped, 'it is now skipped', 'it is now skipped under a condition') as message
    from pairs
    where not o.skipped and (n.skipped or (n.is_conditional and not o.is_conditional))
),

-- Rows of a table that became tests of their own, or went to another table, are not lost.
cases_by_file as (
    select file, sum(static_cases * if(repo = 'after', 1, -1)) as gained from sides group by file
),

fewer_cases as (
    select id, 'removed' as kind, false as gates, n.line as line,
        format('{} of its {} cases {} removed', o.static_cases - n.static_cases, o.static_cases,
            if(o.static_cases - n.static_cases = 1, 'was', 'were')) as message
    from pairs
    join cases_by_file on cases_by_file.file = n.file
    where n.static_cases between 1 and o.static_cases - 1 and gained < 0
),

worse as materialized (
    from cannot_fail
    union all by name from focused
    union all by name (
        select * exclude (is_call) replace (message || if(gates, '; the test has no exact check left', '') as message)
        from weakened
    )
    union all by name from skipped
    union all by name from fewer_cases
),

exempted as (
    select p.id, 'exempted' as kind, false as gates, p.n.line as line, p.n.reason_line as site_line,
        'cant-fail-ok: ' || p.n.reason || coalesce('. It lets through: ' || let_through, '') as message
    from pairs p
    left join (select id, string_agg(message, '; ' order by line, message) as let_through from worse group by id) w using (id)
    where is_newly_exempted
),

repairs as (
    select p.id, 1 as rank, p.n.line as line, format('{} no longer fires on it', old.rule) as message, null as before, null as after
    from judged_again p
    join findings old on old.id = p.o.id
    anti join findings f on f.id = p.id and (f.rule = old.rule or f.gates)
    where p.n.standing = 'judged'
    union all
    select pair, 2, n.line, format('a check became exact: `{}` is now `{}`', o.text, n.text), o.text, n.text
    from edited_checks
    where o.exactness < 3 and n.exactness = 3 and (o.form = 'error') = (n.form = 'error')
        and not coalesce(n.expects_nothing <= o.refuses_nothing, false)
        and (how <> 'order' or (not is_guess and list_has_any(o.names, n.names)))
),

repaired as (
    select id, 'repaired' as kind, false as gates, line, message, before, after
    from repairs
    semi join (from pairs where n.standing = 'judged') using (id)
    anti join worse using (id)
    qualify row_number() over (partition by id order by rank, line, message) = 1
),

of_todays_tests as (
    select
        c.* exclude (id) replace (
            c.gates and (p.n.reason is null or c.kind = 'focused') as gates,
            c.message || if(c.kind in ('exempted', 'focused'), '', coalesce(' (cant-fail-ok: ' || p.n.reason || ')', '')) as message
        ),
        p.n.file as file,
        p.n.unit as unit,
        p.n.full_name as test
    from (
        from worse anti join (from pairs where is_newly_exempted) using (id)
        union all by name from exempted
        union all by name from repaired
    ) c
    join pairs p using (id)
),

-- A test all of whose assertions went to other tests was merged into them.
merged as (
    select c.test_id as id
    from spare_checks c
    left join (select distinct code, true as is_fresh from fresh_checks) using (code)
    where c.repo = 'before' and c.pair is null
    group by c.test_id
    having bool_and(is_fresh is not null)
),

removed as (
    select
        'removed' as kind, false as gates, file, line, full_name as test, true as site_at_base, end_line as site_end_line,
        case
            when lost_subject is not null then format('it was removed with the code that it tested, {}', lost_subject)
            when skipped then 'it was removed; it was already skipped'
            when id in (select id from findings where gates) then 'it was removed; it could not fail'
            else 'it was removed'
        end as message
    from unpaired_tests
    anti join merged using (id)
    where repo = 'before' and not is_unknown
)

select
    kind, file, line, test, gates, message, before, after, unit, rule, situation,
    {
        file: coalesce(site_file, file),
        line: coalesce(site_line, line),
        endLine: coalesce(site_end_line, site_line, line),
        atBase: coalesce(site_at_base, false)
    } as site
from (from of_todays_tests union all by name from removed)
order by file, line, kind, test, message;
