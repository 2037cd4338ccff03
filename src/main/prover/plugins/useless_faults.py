"""Puts faults into a project's modules as they are imported, each behind a call of `__useless__(id)`."""

import ast
import hashlib
import importlib.machinery
import importlib.util
import marshal
import os
import sys

SWITCH = "__useless__"
# As in protocol.ts. An id also holds the number of its file.
KINDS, ORDINARY, ENTRY, EXTRA = 4, 0, 1, 2
IDS_PER_FILE = 1 << 20

COMPARISONS = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
ARITHMETIC = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult}
EMPTY = {ast.List: "[]", ast.Tuple: "()", ast.Dict: "{}", ast.JoinedStr: '""'}
# Types, patterns and decorators are read by other code as they are written.
UNTOUCHED_FIELDS = {"annotation", "returns", "decorator_list", "pattern", "type_params", "bases", "slice"}
UNTOUCHED_NODES = {"TypeAlias", "JoinedStr", "TemplateStr"}


class Instrumenter(ast.NodeTransformer):
    def __init__(self, first_id):
        self.first_id = first_id
        # For each fault: line, column, last line, last column, replacement, how to word it, owner, whole.
        self.faults = {}
        self.owner = ""
        self.in_function = False
        self.wants_whole = False

    def switch(self, node, replacement, wording, kind=ORDINARY, last=None):
        fault = self.first_id + KINDS * (len(self.faults) + 1) + kind
        last = last or node
        place = (node.lineno, node.col_offset, last.end_lineno, last.end_col_offset)
        self.faults[fault] = (*place, replacement, wording, self.owner, kind == ENTRY or self.wants_whole)
        self.wants_whole = False
        at = dict(lineno=node.lineno, col_offset=node.col_offset, end_lineno=node.lineno, end_col_offset=node.col_offset)
        return ast.Call(ast.Name(SWITCH, ast.Load(), **at), [ast.Constant(fault, **at)], [], **at)

    def generic_visit(self, node):
        if type(node).__name__ in UNTOUCHED_NODES:
            return node
        for field, value in ast.iter_fields(node):
            if field in UNTOUCHED_FIELDS:
                continue
            if isinstance(value, list):
                value[:] = [self.child(node, field, item) for item in value]
            elif isinstance(value, ast.AST):
                setattr(node, field, self.child(node, field, value))
        return node

    def child(self, parent, field, node):
        if not isinstance(node, ast.expr):
            return self.visit(node) if isinstance(node, ast.AST) else node
        if isinstance(parent, ast.Expr) and isinstance(node, ast.Constant):
            return node
        changes = []
        if field == "test" and not isinstance(parent, ast.Assert) and not isinstance(node, ast.Constant):
            values = ["False"] if isinstance(parent, ast.While) else ["True", "False"]
            changes = [(value, "always", ORDINARY) for value in values]
        changes += changes_of(node)
        arms = [(self.switch(node, *change), change[0]) for change in changes]
        result = self.visit(node)
        for switch, replacement in reversed(arms):
            arm = ast.parse(f"({replacement})", mode="eval").body
            for part in ast.walk(arm):
                ast.copy_location(part, node)
            result = ast.copy_location(ast.IfExp(switch, arm, result), node)
        return result

    def visit_FunctionDef(self, node):
        outer = (self.owner, self.in_function)
        name = self.owner if node.name == "__init__" and self.owner else node.name
        self.owner, self.in_function = name, True
        start = 0 if ast.get_docstring(node, clean=False) is None else 1
        body = node.body[start:]
        entries = []
        if not all(is_inert(statement) for statement in body):
            returns = any(isinstance(part, ast.Return) and part.value for part in ast.walk(node))
            entries.append(self.early_return(body, "return", "returns" if returns else "empty", ENTRY))
            # A test that rightly expects None survives an emptied function. An asynchronous generator may return nothing.
            if returns and not any(isinstance(part, ast.Yield) for part in ast.walk(node)):
                entries.append(self.early_return(body, 'return "useless"', "junk", EXTRA))
        self.generic_visit(node)
        node.body[start:start] = entries
        self.owner, self.in_function = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def early_return(self, body, code, wording, kind):
        statement = ast.parse(code).body[0]
        for part in ast.walk(statement):
            ast.copy_location(part, body[0])
        return ast.copy_location(ast.If(self.switch(body[0], code, wording, kind, body[-1]), [statement], []), body[0])

    def visit_ClassDef(self, node):
        outer = (self.owner, self.in_function)
        self.owner, self.in_function = node.name, False
        self.generic_visit(node)
        self.owner, self.in_function = outer
        return node

    def visit_Lambda(self, node):
        switch = self.switch(node.body, "None", "becomes", ENTRY)
        self.generic_visit(node)
        nothing = ast.copy_location(ast.Constant(None), node)
        node.body = ast.copy_location(ast.IfExp(switch, nothing, node.body), node)
        return node

    def visit_Assign(self, node):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if self.in_function:
            # Without its assignment a local variable is unbound, which is only a crash.
            is_local = isinstance(node, (ast.Assign, ast.AnnAssign)) and not isinstance(target, (ast.Attribute, ast.Subscript))
            return self.generic_visit(node) if is_local else self.skippable(node, EXTRA)
        name = getattr(target, "id", "")
        if name.startswith("__") and name != "__version__":
            return node
        outer, self.owner, self.wants_whole = self.owner, name, True
        self.generic_visit(node)
        self.owner, self.wants_whole = outer, False
        return node

    visit_AnnAssign = visit_AugAssign = visit_Assign

    def visit_Expr(self, node):
        acts = self.in_function and isinstance(node.value, (ast.Call, ast.Await))
        return self.skippable(node, ORDINARY) if acts else self.generic_visit(node)

    def visit_Raise(self, node):
        return self.skippable(node, ORDINARY)

    def skippable(self, node, kind):
        switch = self.switch(node, "pass", "skipped", kind)
        nothing = ast.copy_location(ast.Pass(), node)
        return ast.copy_location(ast.If(switch, [nothing], [self.generic_visit(node)]), node)


def is_inert(statement):
    return isinstance(statement, ast.Pass) or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))


def changes_of(node):
    """Each wrong form of an expression: its text, how to word it, and its kind."""
    if isinstance(node, ast.Constant):
        value = node.value
        if isinstance(value, bool):
            return [(repr(not value), "becomes", ORDINARY)]
        if isinstance(value, (str, bytes)):
            prefix = "b" if isinstance(value, bytes) else ""
            return [(prefix + ('""' if value else '"useless"'), "becomes", ORDINARY)]
        return [(repr(value + 1), "becomes", EXTRA)] if isinstance(value, (int, float)) and value < 1e300 else []
    if type(node) in EMPTY and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        is_filled = getattr(node, "elts", None) or getattr(node, "values", None)
        return [(EMPTY[type(node)], "becomes", ORDINARY)] if is_filled else []
    others = []
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        others = [ast.Compare(node.left, [op()], node.comparators) for op in COMPARISONS[type(node.ops[0])]]
    elif isinstance(node, ast.BoolOp):
        others = [ast.BoolOp(ast.Or() if isinstance(node.op, ast.And) else ast.And(), node.values)]
    elif isinstance(node, ast.BinOp) and type(node.op) in ARITHMETIC:
        others = [ast.BinOp(node.left, ARITHMETIC[type(node.op)](), node.right)]
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.Not, ast.USub)):
        others = [node.operand]
    return [(ast.unparse(other), "becomes", ORDINARY) for other in others]


class Sources:
    """An import finder for the production files. It also sends an editable install's imports to the copy."""

    def __init__(self, job):
        self.job = job
        self.numbers = {os.path.normpath(path): number for number, path in enumerate(job["sources"])}
        self.faults = {}

    def find_spec(self, name, path=None, target=None):
        others = [finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None or not spec.has_location or not spec.origin:
            return spec
        origin = os.path.realpath(spec.origin)
        original = os.path.join(os.path.normpath(self.job["original"]), "")
        if origin not in self.numbers and origin.startswith(original):
            origin = os.path.normpath(os.path.join(self.job["top"], origin[len(original) :]))
        if origin not in self.numbers:
            return spec
        return importlib.util.spec_from_file_location(name, origin, loader=Loader(name, origin, self))

    def compile(self, path):
        with open(path, "rb") as file:
            source = importlib.util.decode_source(file.read())
        key = hashlib.sha256(f"{sys.version}{path}{self.numbers[path]}{source}".encode()).hexdigest()
        cached = os.path.join(self.job["cache"], key)
        try:
            with open(cached, "rb") as file:
                code, faults = marshal.load(file)
        except (OSError, EOFError, ValueError):
            instrumenter = Instrumenter(self.numbers[path] * IDS_PER_FILE)
            tree = instrumenter.visit(ast.parse(source, path))
            code, faults = compile(tree, path, "exec", dont_inherit=True), instrumenter.faults
            with open(cached, "wb") as file:
                marshal.dump((code, faults), file)
        lines = source.split("\n")
        self.faults.update((fault, (path, lines, *place)) for fault, place in faults.items())
        return code

    def describe(self, fault):
        """A `Described` of protocol.ts."""
        path, lines, line, column, last_line, last_column, replacement, wording, owner, whole = self.faults[fault]
        before = lines[line - 1 : last_line]
        # Columns count bytes.
        head, tail = before[0].encode()[:column].decode(), before[-1].encode()[last_column:].decode()
        text = "\n".join(before)
        original = text[len(head) : len(text) - len(tail)]
        change = {
            "returns": f"`{owner}()` returns None",
            "junk": f'`{owner}()` returns "useless"',
            "empty": f"`{owner}()` does nothing",
            "always": f"`{short(original)}` is always {replacement}",
            "skipped": f"`{short(original)}` is skipped",
            "becomes": contrasted(original, replacement),
        }[wording]
        return {
            "file": path.replace(os.sep, "/"),
            "line": line,
            "change": change,
            "before": before,
            "after": (head + replacement + tail).split("\n"),
            "owner": owner,
            "whole": whole,
        }


LONGEST_QUOTE = 60


def short(code):
    text = " ".join(code.split())
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"


def contrasted(original, replacement):
    """Leaves out a long common start, so that the difference is not what gets cut off."""
    pair = [" ".join(code.split()) for code in (original, replacement)]
    common = len(os.path.commonprefix(pair))
    if max(map(len, pair)) > LONGEST_QUOTE and common > LONGEST_QUOTE - 10:
        pair = ["…" + code[common - LONGEST_QUOTE // 2 :] for code in pair]
    return f"`{short(pair[0])}` becomes `{short(pair[1])}`"


class Loader(importlib.machinery.SourceFileLoader):
    def __init__(self, name, path, sources):
        super().__init__(name, path)
        self.sources = sources

    def get_code(self, fullname):
        return self.sources.compile(self.path)
