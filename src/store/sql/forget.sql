-- Removes what was observed of one repository.
delete from repos where repo = $repo;
delete from files where repo = $repo;
delete from tests where repo = $repo;
delete from signals where repo = $repo;
delete from likeness where repo = $repo;
delete from problems where repo = $repo;
delete from audit_tests where repo = $repo;
delete from oracles where repo = $repo;
delete from flaws where repo = $repo;
delete from audit_findings where repo = $repo;
