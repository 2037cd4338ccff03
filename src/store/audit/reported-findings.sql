-- One row per finding in a reported file, with the columns in the order of the JSON report.
select
    rule,
    file,
    coalesce(line, evidence_line) as line,
    coalesce(end_line, evidence_line) as end_line,
    full_name as test,
    evidence_line,
    gates,
    situation,
    message
from audit_findings
join files using (repo, file)
left join tests using (repo, file, unit)
where repo = $repo and reported
order by file, coalesce(line, evidence_line), unit, gates desc, rule, message;
