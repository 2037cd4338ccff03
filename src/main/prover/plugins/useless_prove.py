"""The pytest plugin of `useless prove`. protocol.ts describes its job and its log."""

import builtins
import collections
import dis
import inspect
import json
import os
import re
import signal
import sys
import time
import traceback

import pytest
from _pytest.runner import runtestprotocol

from useless_faults import SWITCH, Sources
from useless_search import Search, result_of

# Tests freeze the clock and patch these modules, so the real functions are taken now, where no patcher looks for them.
REAL = {"clock": time.perf_counter, "cpu": time.process_time, "write": os.write, "dumps": json.dumps, "parent": os.getppid}
IDENTITY = pytest.StashKey() if hasattr(pytest, "StashKey") else None
PATIENCE_MS = 2000
MEMORY_BYTES = 2 << 30
SPAWNS = {"subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn", "_posixsubprocess.fork_exec"}

with open(os.environ["USELESS_PROVE_JOB"], encoding="utf-8") as job_file:
    job = json.load(job_file)
log_file = os.open(job["log"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
sources = Sources(job)
alone = next((work["alone"] for work in job["files"].values() if work.get("alone")), None)
parent = os.getppid()


def log(**entry):
    REAL["write"](log_file, (REAL["dumps"](entry) + "\n").encode())


def now():
    return REAL["clock"]() * 1000


class Hang(BaseException):
    """Not an Exception, so that the code under test does not swallow it."""


class Board:
    """The state of the switch, and what the present run has seen."""

    def __init__(self):
        self.setup = {}
        self.traces = [self.setup] if alone else []
        self.fuel = float("inf")
        self.asked = self.spawns = self.assertions = 0
        self.is_tainted = False
        self.in_body = None
        self.errors = []
        self.described = set()
        self.switch_to(alone["fault"] if alone else 0)

    def switch_to(self, fault):
        self.target, self.throws, self.hit = abs(fault), fault < 0, False
        self.is_tainted = self.is_tainted or fault != 0

    def is_on(self, fault):
        for trace in self.traces:
            trace[fault] = None
        self.asked += 1
        if self.asked > self.fuel:
            self.asked = 0
            raise Hang
        if fault != self.target:
            return False
        self.hit = True
        if self.throws:
            raise RuntimeError("useless: this function was made to raise")
        return True


board = Board()
setattr(builtins, SWITCH, board.is_on)
sys.meta_path.insert(0, sources)


def count_spawns(event, _arguments):
    if event in SPAWNS:
        board.spawns += 1


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    if int(pytest.__version__.split(".")[0]) < 7 or sys.version_info < (3, 9):
        log(**{"is": "refused", "why": f"pytest {pytest.__version__} on Python {sys.version.split()[0]}"})
        return 4
    # One process with one switch. Coverage would only slow it down.
    for name, value in {"numprocesses": 0, "dist": "no", "maxfail": 0, "no_cov": True, "timeout": 0}.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    return None


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    if report.failed and call.excinfo is not None:
        board.errors.append(call.excinfo.value)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item):
    traces = board.traces
    if board.in_body is not None:
        board.traces = [*traces, board.in_body]
    yield
    board.traces = traces


def pytest_assertion_pass(item, lineno, orig, expl):
    board.assertions += 1


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    sys.addaudithook(count_spawns)
    limit_memory()
    counts = collections.Counter()
    for item in session.items:
        file = os.path.realpath(item.path).replace(os.sep, "/")
        item.stash[IDENTITY] = identify(item, file, counts[file])
        counts[file] += 1
    items = [item for item in session.items if role_of(item.stash[IDENTITY]) != "skip"]
    for item, following in zip(items, [*items[1:], None]):
        if REAL["parent"]() != parent:
            break
        # Through the hook, so that other plugins wrap the test as usual, as the filters of warnings do.
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
    for file in job["files"]:
        log(**{"is": "closed", "file": file})
    return True


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    test = item.stash[IDENTITY]
    # Formatting a traceback takes far longer than most tests.
    item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"
    if role_of(test) == "prove":
        Trial(item, test).prove()
    else:
        runtestprotocol(item, log=False, nextitem=item.parent)
    try:
        item.session._setupstate.teardown_exact(nextitem)
    except (Exception, pytest.fail.Exception):
        pass  # A fault broke a shared fixture. The next test that needs one makes its own.
    return True


def limit_memory():
    try:
        import resource

        with open("/proc/self/statm") as statm:
            used = int(statm.read().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    except (ImportError, OSError, ValueError):
        pass  # Only Linux has both. Elsewhere the time limits end such a run.


def identify(item, file, index):
    titles = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    code = getattr(inspect.unwrap(getattr(item, "function", None)), "__code__", None)
    line = None
    if code and os.path.realpath(code.co_filename).replace(os.sep, "/") == file:
        # Its first line may be a decorator's, which lies above the test. Its last one never does.
        line = max(number or 0 for _, number in dis.findlinestarts(code))
    name = getattr(item, "originalname", item.name)
    return {"key": f":{file}:{index}", "file": file, "titles": [*titles, name], "line": line}


def role_of(test):
    work = job["files"].get(test["file"])
    if not work or test["key"] in work["skip"]:
        return "skip"
    if alone:
        return "prove" if alone["key"] == test["key"] else "skip"
    line, title = test["line"], " ".join(test["titles"])
    is_wanted = work["wanted"] is None or any(
        re.search(site["title"], title) if line is None else site["line"] <= line <= site["endLine"]
        for site in work["wanted"]
    )
    if is_wanted and test["key"] not in work["done"]:
        return "prove"
    return "skip" if work.get("isPilot") else "run"


class Trial:
    """The runs of one test. Fixtures of a wider scope than the function are kept between them."""

    def __init__(self, item, test):
        self.item, self.test = item, test
        self.first = None

    def prove(self):
        log(**{"is": "begun", "test": self.test})
        spawns, board.assertions = board.spawns, 0
        is_tainted = board.is_tainted
        first = self.first = self.run(alone["fault"] if alone else 0, traced=True)
        result = {
            **self.test,
            "reached": len(first["reached"]),
            "entered": bool(first["inBody"]),
            "spawned": board.spawns > spawns,
            "assertions": board.assertions if alone else None,
            **self.plan(first, is_tainted),
        }
        named = [abs(attempt["fault"]) for attempt in result["attempts"]]
        if alone and not alone["fault"]:
            result["trace"] = {"test": first["reached"], "setup": list(board.setup)}
            named += first["reached"] + [fault for fault in board.setup if sources.faults[fault][-1]]
        for fault in (set(named) & sources.faults.keys()) - board.described:
            board.described.add(fault)
            log(**{"is": "fault", "id": fault, "fault": sources.describe(fault)})
        log(**{"is": "result", "result": result})

    def plan(self, first, is_tainted):
        if alone and alone["fault"]:
            return {"status": "done", "attempts": [{"fault": alone["fault"], "sampled": False, **result_of(first)}]}
        if first["outcome"] == "skip":
            return {"status": "skipped", "attempts": []}
        if first["outcome"] != "pass":
            return {"status": "tainted" if is_tainted else "failing", "attempts": [], "message": first["message"]}
        if alone or not first["reached"]:
            return {"status": "done", "attempts": []}
        return Search(job, job["files"][self.test["file"]], self.run).find()

    def run(self, fault, traced=False, patient=False):
        first = self.first
        limit_ms = first and (2 * PATIENCE_MS if patient else PATIENCE_MS / 2) + 10 * first["wallMs"]
        log(**{"is": "running", "key": self.test["key"], "fault": fault, "limitMs": limit_ms})
        if first:
            self.forget_instance()
        if not alone:
            board.switch_to(fault)
        reached, in_body = {}, {}
        board.traces, board.in_body = ([reached], in_body) if traced else ([], None)
        board.errors, board.asked = [], 0
        board.fuel = float("inf") if fault == 0 else 100_000 + 100 * first["asked"] if first else 10**7
        started, cpu_started = now(), REAL["cpu"]()
        set_alarm(limit_ms)
        try:
            reports = runtestprotocol(self.item, log=False, nextitem=self.item.parent)
        except Hang as hang:
            reports = []
            board.errors.append(hang)
        finally:
            set_alarm(None)
        wall_ms, cpu_ms = now() - started, (REAL["cpu"]() - cpu_started) * 1000
        # A busy machine must not shrink the sample, so the clock counts only for a test that mostly waits.
        ms = wall_ms if wall_ms > 20 * cpu_ms else cpu_ms
        run = {"hit": board.hit, "asked": board.asked, "ms": ms, "wallMs": wall_ms}
        board.switch_to(0)
        board.traces, board.in_body, board.fuel = [], None, float("inf")
        return {**run, "reached": list(reached), "inBody": list(in_body), **outcome_of(reports, board.errors)}

    def forget_instance(self):
        """A method gets a new `self` for each run, as it would in a new process."""
        if isinstance(self.item.parent, pytest.Class) and "_instance" in vars(self.item):
            del self.item._instance
            self.item._obj = None


def set_alarm(limit_ms):
    def interrupt(_signal, _frame):
        raise Hang

    if hasattr(signal, "setitimer"):
        if limit_ms:
            signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, (limit_ms or 0) / 1000)


def outcome_of(reports, errors):
    if not errors:
        if any(report.failed for report in reports):
            return {"outcome": "crash", "message": ""}
        is_skipped = any(report.skipped or hasattr(report, "wasxfail") for report in reports)
        return {"outcome": "skip" if is_skipped else "pass", "message": None}
    error = errors[0]
    if isinstance(error, Hang):
        return {"outcome": "hang", "message": "the test does not end under this fault"}
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_production = bool(files) and os.path.normpath(files[-1]) in sources.numbers
    is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception)) and not is_production
    text = traceback.format_exception_only(type(error), error)[0].split("\n +")[0]
    return {"outcome": "assertion" if is_assertion else "crash", "message": " ".join(text.split())[:200]}
