-- The audit's input and output. shared/audit.ts describes the columns.

-- One row per test.
create table if not exists audit_tests (
    repo text,
    file text,
    unit integer,
    skipped boolean,
    exemption text,
    unread boolean,
    empty boolean,
    helpers integer
);

-- One row per test that says what it is for, where that needs no assertion. shared/facts.ts describes the columns.
create table if not exists purposes (repo text, file text, unit integer, kind text, source text, quote text, markers integer);

-- One row per test and way in which it could fail.
create table if not exists oracles (
    repo text,
    file text,
    unit integer,
    line integer,
    origin text,
    kind text,
    matcher text,
    weak boolean,
    self_comparison text,
    flaw_rule text,
    flaw_detail text
);

-- One row per defect that does not belong to one assertion. Unit 0 is code outside every test.
create table if not exists flaws (repo text, file text, unit integer, line integer, rule text, detail text, fatal boolean);

-- One row per test and rule that fired on it. `gates` is for a run without --strict. `situation` is 'empty', or
-- the kind of the purpose that keeps the finding from gating.
create table if not exists audit_findings (
    repo text,
    file text,
    unit integer,
    rule text,
    evidence_line integer,
    gates boolean,
    situation text,
    message text
);

-- Splits a camelCase or snake_case name into lower-case words.
create or replace macro words_of(name) as
    lower(replace(regexp_replace(name, '([a-z0-9])([A-Z])', '\1 \2', 'g'), '_', ' '));

-- Whether a test's name says that it compares a value with itself on purpose.
create or replace macro is_about_sameness(name) as regexp_matches(
    words_of(name),
    '\b(eq|(in)?equal\w*|equatable|equivalen\w+|hash(es|ed|ing|able|code)?|identi(ty|ties|cal\w*|fiers?)|same|itself|reflexiv\w+|compar\w+'
    || '|referential\w*|singletons?|shared|intern(s|ed|ing)?|cach(e[ds]?|ing)|memo(i[sz]\w+)?|reus(e[ds]?|ing)'
    || '|determinis\w+|idempoten\w+|stab(le|ility)|consisten\w+|repeat(ed|edly|ab\w+)|twice|predictab\w+|reproducib\w+|pure)\b'
);

-- One row per test, with how the audit counts it.
create or replace view standings as
select
    *,
    case
        when skipped then 'skipped'
        when exemption is not null then 'exempted'
        when unread then 'unread'
        else 'judged'
    end as standing
from audit_tests
join tests using (repo, file, unit);

-- One row per test that the audit gates without --strict, with its first gating finding in the order of the report.
create or replace macro gated_tests(repos) as table
select repo, file, unit, unnest(min({rule: rule, message: message}))
from audit_findings
where repo in repos and gates and unit > 0
group by repo, file, unit;
