-- One row per term of a repository's files and tests, most points first.
select file, unit, term, component, points, reason
from terms
where repo = $repo
order by file, unit, round(points, 9) desc, term;
