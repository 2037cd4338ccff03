"""Which runs one test gets, and in what order. This is search.ts for pytest, which gives the reasons."""

from useless_faults import ENTRY, EXTRA, KINDS

SAMPLE_MS, SEARCH_MS, SEARCH_AFTER_CRASH_MS = 750, 10_000, 1500
TRUSTED_FAILURES, FUNCTIONS_TO_EMPTY = 3, 4
PILOT_FAULTS, PILOT_MS = 160, 2000


class Poisoned(Exception):
    pass


def result_of(run):
    outcome = "pass" if run["outcome"] == "skip" else run["outcome"]
    return {"outcome": outcome, "hit": run["hit"], "message": run["message"]}


def mix(value):
    value &= 0xFFFFFFFF
    value = (value ^ (value >> 16)) * 0x85EBCA6B & 0xFFFFFFFF
    value = (value ^ (value >> 13)) * 0xC2B2AE35 & 0xFFFFFFFF
    return value ^ (value >> 16)


class Search:
    def __init__(self, job, work, run):
        self.job, self.run = job, run
        self.avoid = set(work["avoid"])
        self.has_subject = work.get("hasSubject")
        self.subjects = job["subjects"] if self.has_subject else []
        self.attempts, self.repeated, self.unchecked = [], [], []
        self.is_pilot = work.get("isPilot")
        self.spent_ms = self.passed_over = 0

    def find(self):
        """The runs after the test has passed once."""
        control = self.run(0, traced=True, patient=True)
        if control["outcome"] != "pass":
            return {"status": "unrepeatable", "attempts": [], "message": control["message"]}
        try:
            return {"status": self.search(control), "attempts": self.attempts, "passedOver": self.passed_over}
        except Poisoned:
            attempts = [attempt for attempt in self.attempts if attempt not in self.unchecked]
            culprit = self.unchecked[0]["fault"]
            return {"status": "poisoned", "attempts": attempts, "passedOver": self.passed_over, "culprit": culprit}

    def search(self, control):
        salt = mix(self.job["seed"])
        ordered = sorted(control["reached"], key=lambda fault: mix(fault ^ salt))
        in_subject = [fault for fault in ordered if any(first <= fault <= last for first, last in self.subjects)]
        faults = self.untried(in_subject + ordered)
        functions = [fault for fault in dict.fromkeys(control["inBody"] + control["reached"]) if fault % KINDS == ENTRY]

        self.sample([fault for fault in faults if fault % KINDS != EXTRA])
        if self.is_pilot:
            self.control()
            return "done"
        for fault in self.untried(functions[:FUNCTIONS_TO_EMPTY] if self.job["thorough"] else []):
            self.attempt(fault)
        self.verify("assertion")

        status = "done"
        for fault in self.untried(functions[:FUNCTIONS_TO_EMPTY] + faults + [-fault for fault in functions]):
            if self.failures("assertion"):
                break
            if self.spent_ms > (SEARCH_AFTER_CRASH_MS if self.failures("crash") else SEARCH_MS):
                status = "budget"
                break
            if self.attempt(fault)["outcome"] == "assertion":
                self.verify("assertion")
        for outcome in ("crash", "hang"):
            if self.failures("assertion") or (outcome == "hang" and self.failures("crash")):
                break
            self.verify(outcome)
        return status

    def sample(self, faults):
        settled = set(self.job["pilot"]["settled"])
        telling = [] if self.has_subject else [fault for fault in self.job["pilot"]["telling"] if fault in faults]
        for fault in dict.fromkeys(telling[: self.job["faults"] // 2] + faults):
            has_failed = self.failures("assertion") or self.failures("crash")
            if self.spent_ms > (PILOT_MS if self.is_pilot else SAMPLE_MS if has_failed else SEARCH_MS):
                break
            if len(self.attempts) == (PILOT_FAULTS if self.is_pilot else self.job["faults"]):
                break
            if fault in settled:
                self.passed_over += 1
            else:
                self.attempt(fault, sampled=True)

    def attempt(self, fault, sampled=False):
        run = self.run(fault)
        attempt = {"fault": fault, "sampled": sampled, **result_of(run)}
        self.spent_ms += run["ms"]
        self.attempts.append(attempt)
        self.unchecked = [] if attempt["outcome"] == "pass" else [*self.unchecked, attempt]
        return attempt

    def verify(self, outcome):
        self.control()
        failures = self.failures(outcome)
        is_trusted = outcome != "hang" and len(failures) >= TRUSTED_FAILURES
        if is_trusted or any(failure in self.repeated for failure in failures):
            return
        for failure in failures:
            failure.update(result_of(self.run(failure["fault"], patient=True)))
            if failure["outcome"] == "pass":
                failure["hit"] = failure["hit"] and outcome == "hang"
                continue
            self.repeated.append(failure)
            self.unchecked = [failure]
            self.control()
            if failure["outcome"] == outcome:
                break

    def control(self):
        if self.unchecked and self.run(0, patient=True)["outcome"] != "pass":
            raise Poisoned
        self.unchecked = []

    def failures(self, outcome):
        return [
            attempt
            for attempt in self.attempts
            if attempt["hit"] and attempt["outcome"] == outcome and (attempt["fault"] > 0 or outcome == "assertion")
        ]

    def untried(self, faults):
        closed = self.avoid | {attempt["fault"] for attempt in self.attempts}
        return [fault for fault in dict.fromkeys(faults) if fault not in closed]
