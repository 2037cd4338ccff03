-- One row per file that may hide a test or an assertion.
select repo, file, kind, line, cause, hides_tests from problems where repo in $repos and hides_tests order by repo, file;
