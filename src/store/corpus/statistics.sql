from main.statistics_of($repos) order by scope, name;
