-- Exactness is 3 for exact, 2 for partial, 1 for presence and 0 for an assertion that cannot fail.

-- Why `n` demands less than `o`, or null. A check that now expects the opposite has a new expected value.
create macro loosening(o, n) as case
    when o.exactness = 0 then null
    when n.exactness = 0 then 'an assertion can no longer fail'
    when (o.form = 'error') <> (n.form = 'error') then null
    -- A check that there is an error, in place of a check of a result.
    when n.exactness = 1 and not n.negated and n.names[-1] in ('err', 'error') and n.names[-1] not in o.names then null
    when o.expects_nothing <= n.refuses_nothing then null
    when o.negated <> n.negated and n.exactness > 1 and (o.expected = n.expected or o.negated) then null
    when n.exactness < o.exactness then case
        when n.form = 'error' and o.exactness = 3 then 'the message of an expected error was dropped'
        when n.form = 'error' then 'any error is now accepted'
        when coalesce(n.absolute_tolerance, n.relative_tolerance) is not null then 'an exact check was given a tolerance'
        else format(
            '{} check became {}',
            if(o.exactness = 3, 'an exact', 'a partial'), if(n.exactness = 2, 'a partial one', 'a check of presence')
        )
    end
    when n.exactness > o.exactness then null
    when o.expects_nothing is null and o.form = 'whole' and n.form = 'size' then 'a check of a value became one of its size'
    when o.expects_nothing is null and o.form in ('whole', 'value') and n.form = 'truth' and o.subject = n.subject
        then 'a check of a value became one of its truth'
    when o.form = 'arguments' and n.form = 'count' and n.expects_nothing is null
        then 'the arguments of a call are no longer checked'
    when n.absolute_tolerance >= o.absolute_tolerance and n.relative_tolerance >= o.relative_tolerance
        and n.absolute_tolerance + n.relative_tolerance > o.absolute_tolerance + o.relative_tolerance
        then 'a tolerance was widened'
    -- An absolute tolerance takes the place of pytest's default relative one.
    when o.relative_tolerance <= 1e-6 and n.absolute_tolerance > greatest(o.absolute_tolerance, 1e-3) then 'a tolerance was widened'
    when n.parts < o.parts and list_has_all(o.literals, n.literals) then 'a part of an assertion was dropped'
    when n.wildcards > o.wildcards and (o.wildcards = 0 or list_has_all(o.literals, n.literals))
        and not (list_has_all(n.literals, o.literals) and list_has_all(n.names, o.names))
        then 'an expected value became a wildcard'
end;

-- What identifies an assertion once it is rewritten: its literals, or its names if it has none.
create macro content_of(c) as if(len(c.literals) > 0, c.literals, c.names);

-- Whether each of these literals is now a part of one of the others, as a message that went into `match=`.
create macro folded_into(literals, others) as len(literals) > 0 and list_bool_and(list_transform(
    list_transform(literals, lambda each: lower(trim(each, '"/'))),
    lambda part: len(part) >= 3 and contains(lower(array_to_string(others, ' ')), part)
));

-- One row per pair of assertions that differ.
create table edited_checks as
select t.new_id as pair, t.is_guess, p.how, o, n
from check_pairs p
join compared_checks o on o.id = p.old_id
join compared_checks n on n.id = p.new_id
join test_pairs t on t.new_id = n.test_id
where p.how <> 'code'
    or (o.exactness, o.absolute_tolerance, o.relative_tolerance)
    is distinct from (n.exactness, n.absolute_tolerance, n.relative_tolerance);

create table spare_checks as from unpaired_checks;

-- One row per assertion that is new in its test, or edited. It is `spare` unless it continues one of the same subject.
create table fresh_checks as
select pair, n.id, n.test_id, n.code, n.exactness, n.form, n.is_computed, n.literals, n.names, how = 'order' as is_spare, false as is_extra,
    list_filter(n.literals, lambda each: each not in o.literals) as new_literals,
    list_filter(n.names, lambda each: each not in o.names) as new_names
from edited_checks
where how <> 'code' and n.exactness > 0
union all
select pair, id, test_id, code, exactness, form, is_computed, literals, names, true, true, literals, names
from spare_checks
where repo = 'after' and exactness is distinct from 0;

-- One row per assertion that a test lost, or that now demands less.
create table losses as
with suspects as (
    select pair, is_guess, how, o, n, loosening(o, n) as what
    from edited_checks
    -- With another subject it is a new check, unless it looks at the same things or only at their presence.
    where what is not null and (
        how <> 'order'
        or (not is_guess and (n.exactness = 1 or list_has_any(o.names, n.names) or len(o.names) + len(n.names) = 0))
    )
    union all by name
    select t.new_id as pair, t.is_guess, 'removed' as how, o, 'an assertion was removed' as what
    from compared_checks o
    join test_pairs t on t.old_id = o.test_id
    semi join spare_checks s on s.id = o.id
    where o.exactness is distinct from 0 and not o.is_uncertain
),

-- The assertion went to another test, as when a test is split.
moved as (
    select s.o.id as id
    from suspects s
    join fresh_checks f on f.code = s.o.code
    where s.how in ('removed', 'order') and f.test_id <> s.pair
),

-- The same, with a new expected value: a new test of its file checks the same names as closely.
split_off as (
    select s.o.id as id
    from suspects s
    join compared_tests own on own.id = s.pair
    join compared_tests other using (repo, file)
    join fresh_checks f on f.test_id = other.id
    where s.how = 'removed' and f.pair is null and f.exactness >= s.o.exactness
        and len(f.names) > 0 and list_has_all(s.o.names, f.names) and list_has_any(s.o.literals, f.literals)
),

-- Other new assertions of the test may do its work: a helper that is not understood, a loop, or one on a whole object.
replaced as (
    select s.o.id as id
    from suspects s
    join fresh_checks f on f.pair = s.pair
    join compared_tests t on t.id = s.pair
    where case
        when s.how = 'code' then false
        when f.id = s.n.id then s.how = 'order' and f.form = 'subset' and list_has_all(f.literals || f.names, content_of(s.o))
        -- The message of an error is now checked after the call, or by the call.
        when s.o.form = 'error' and s.n.form = 'error' and f.is_extra and f.exactness >= 2
            and list_bool_or(list_transform(f.literals, lambda each: folded_into([each], s.o.literals))) then true
        when s.how = 'removed' and f.form = 'error' and f.exactness = 3 and list_has_any(f.new_names, s.o.names) then true
        when s.how = 'subject' then f.is_extra and (
            f.exactness is null
            or (f.exactness >= 2 and list_has_any(f.literals, list_filter(s.o.literals, lambda each: each not in s.n.literals)))
        )
        when s.o.exactness = 1 and s.o.form <> 'error' and f.exactness > 1 then true
        when s.is_guess or f.exactness is null or s.o.exactness is null then true
        when f.exactness >= 2 and list_has_all(f.literals || f.names, content_of(s.o)) then true
        when f.exactness >= s.o.exactness and not s.o.negated and folded_into(s.o.literals, f.new_literals) then true
        else f.exactness >= s.o.exactness and (f.is_spare or f.is_computed) and list_has_all(t.deep_words, content_of(s.o))
    end
),

-- A check of presence adds nothing to a closer check of the same subject.
implied as (
    select s.o.id as id
    from suspects s
    join compared_checks c on c.test_id = s.pair and c.subject = s.o.subject
    where s.how = 'removed' and s.o.exactness = 1 and c.exactness > 1 and c.expects_nothing is null and not c.negated
        and s.o.form <> 'error'
)

select pair, is_guess, how, o, n, what
from suspects s
anti join (from moved union from split_off union from replaced union from implied) excused on excused.id = s.o.id;
