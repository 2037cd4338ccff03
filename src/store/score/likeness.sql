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

-- A multiplier, from 1 to 16, for the limits of the search for a file's most similar file, its partner. The search is
-- nearly exhaustive in an ordinary repository, and narrows in a large one so that the total work stays bounded.
search as (
    select greatest(1, least(16, 4000 // greatest(count(*), 1))) as breadth from numbered
),

-- One row per file and distinct line.
file_lines as (
    select distinct id, unnest(line_hashes) as hash from numbered
),

-- One row per file that is long enough to be compared.
sizes as (
    select id, count(*) as size from file_lines group by id having size >= (select t['similar_lines'] from limits)
),

-- One row per line that several files have, with the first few of those files.
postings as (
    select hash, count(*) as file_count, min(id, 12 * breadth) as first_files
    from file_lines, search
    group by hash
    having file_count > 1
),

-- The lines by which a file looks for a partner: its rarest, which are the most selective,
-- and as many spread over the rest, in case the rarest all lead to a file that shares little else.
probes as (
    select id, hash
    from file_lines join postings using (hash), search
    window by_rarity as (partition by id order by file_count, hash)
    qualify
        row_number() over by_rarity <= 16 * breadth
        or row_number() over by_rarity % (count(*) over (partition by id) // (16 * breadth) + 1) = 0
),

votes as (
    select id, other, count(*) as hits
    from (select id, unnest(first_files) as other from probes join postings using (hash))
    where other <> id
    group by id, other
),

-- The few files that the most probes lead to.
candidates as (
    select id, unnest(arg_min(other, (-hits, other), 4 * breadth)) as other from votes, search group by id
),

-- Written with `in` so that the hash table holds the files' lines, not the many more lines of all the pairs.
-- File and line are packed into one number, since `in` is slow on a pair.
common as (
    select id, other, count_if(is_shared) as lines, count_if(is_shared and not is_idiom) as rare_lines
    from (
        select id, other, is_idiom, (other::bigint << 32) + hash in (select (id::bigint << 32) + hash from file_lines) as is_shared
        from (select id, hash, file_count >= t['idiom_files'] as is_idiom from file_lines join postings using (hash), limits)
        join candidates using (id)
    )
    group by id, other
),

-- Lines that many files have are the suite's idiom and no sign of copying, so they count only in a near copy.
shares as (
    select
        id,
        other,
        if(lines / size >= (select value from thresholds where name = 'overlap_share'), lines, rare_lines) / size as share
    from common join sizes using (id)
),

-- The best candidate, by its exact share.
partners as (
    select shares.id, arg_min(file, (-share, file)) as similar_file, max(share) as similar_share
    from shares join numbered on numbered.id = other
    group by shares.id
    having similar_share >= (select value from thresholds where name = 'similar_share')
),

-- One row per run of six consecutive lines. The list is laid beside five shifted copies of itself,
-- because a slice for each run would take time in the square of the file's length.
blocks as (
    select
        id,
        unnest(range(len(line_hashes) - 5)) as first,
        hash(
            unnest(line_hashes[1:-6]), unnest(line_hashes[2:-5]), unnest(line_hashes[3:-4]),
            unnest(line_hashes[4:-3]), unnest(line_hashes[5:-2]), unnest(line_hashes[6:-1])
        ) as block
    from numbered
    where len(line_hashes) >= 6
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
        select id, copies, least(6, lead(first) over (partition by id order by first) - first) as covered
        from blocks join repeated using (block)
    )
    group by id
),

identical as (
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
join identical using (content_hash)
left join partners using (id)
left join harnesses using (id);
