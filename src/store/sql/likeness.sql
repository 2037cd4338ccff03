-- Compares the files of one repository. The work per file is bounded, however many files are alike.
insert into likeness
with limits as (
    select map(list(name), list(value::integer)) as t from thresholds
),

-- Numbered largest first: a large file is the likeliest to hold another's lines.
numbered as (
    select file, content_hash, line_hashes, row_number() over (order by len(line_hashes) desc, file)::integer as id
    from files
    where repo = $repo
),

-- One row per file and distinct line.
file_lines as (
    select distinct id, unnest(line_hashes) as hash from numbered
),

-- One row per file that is long enough to be compared.
sizes as (
    select id, count(*) as size from file_lines group by id having size >= (select t['similar_lines'] from limits)
),

-- One row per line that several files have, with the first few of them.
postings as (
    select hash, count(*) as holders, min(id, 12) as first_holders
    from file_lines
    group by hash
    having holders > 1
),

-- The lines by which a file looks for a partner: its 16 rarest, which single one out,
-- and 16 spread over the rest, in case the rarest all lead to a file that has little else.
probes as (
    select id, hash
    from file_lines join postings using (hash)
    window by_rarity as (partition by id order by holders, hash)
    qualify
        row_number() over by_rarity <= 16
        or row_number() over by_rarity % (count(*) over (partition by id) // 16 + 1) = 0
),

votes as (
    select id, other, count(*) as hits
    from (select id, unnest(first_holders) as other from probes join postings using (hash))
    where other <> id
    group by id, other
),

candidates as (
    select id, unnest(arg_min(other, (-hits, other), 6)) as other from votes group by id
),

common as (
    select id, other, count(*) as lines
    from (select id, other, hash from file_lines join candidates using (id)) mine
    semi join file_lines theirs on theirs.id = mine.other and theirs.hash = mine.hash
    group by id, other
),

-- The best candidate, by its exact share.
partners as (
    select common.id, arg_min(file, (-lines, file)) as similar_file, max(lines / size) as similar_share
    from common join sizes using (id) join numbered on numbered.id = other
    group by common.id
    having similar_share >= (select value from thresholds where name = 'similar_share')
),

-- One row per run of consecutive lines.
blocks as (
    select id, first, span, hash(line_hashes[first:first + span - 1]) as block
    from (
        select id, line_hashes, t['harness_lines'] as span, unnest(range(1, len(line_hashes) - span + 2)) as first
        from numbered, limits
    )
),

repeated as (
    select block, count(distinct id) as copies
    from blocks
    group by block
    having copies >= (select t['harness_files'] from limits)
),

-- Runs overlap, so each counts only up to where the next begins.
harnesses as (
    select id, sum(covered) as lines, max(copies) as files
    from (
        select id, copies, least(span, lead(first) over (partition by id order by first) - first) as covered
        from blocks join repeated using (block)
    )
    group by id
),

twins as (
    select content_hash, min(file, 2) as names from numbered group by content_hash
)

select
    $repo as repo,
    file,
    if(names[1] = file, names[2], names[1]) as duplicate_of,
    similar_file,
    similar_share,
    coalesce(harnesses.lines, 0) as shared_harness_lines,
    coalesce(harnesses.files, 0) as shared_harness_files
from numbered
join twins using (content_hash)
left join partners using (id)
left join harnesses using (id);
