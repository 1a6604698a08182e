"""Does for lowerdeck what only the installed lit can: it evaluates configurations, and lists and
runs the tests of formats that lowerdeck does not know.

The first argument holds the command line's settings as JSON. Each request comes on a socket of its
own, which arrives through the socket on stdin: one line of JSON in, and one line of JSON out.
"""

from __future__ import annotations

import sys

# `python -c` searches the current folder first, where a `lit` folder would hide the package.
sys.path[:] = [folder for folder in sys.path if folder]

import array
import copy
import json
import os
import re
import signal
import socket
import threading
import traceback
from types import ModuleType
from typing import Any, Iterator

NO_LIT = 3
REGEX_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}


class Launched(BaseException):
    """Carries the parameters that a launcher passes to lit's `main`."""


class NoTimeLimitSet(int):
    """lit's default time limit of 0, as against a 0 that a configuration has asked for."""


def run_launcher(path: str) -> dict[str, Any]:
    """Lets the `lit` script extend `sys.path`, and stops it where it would start lit."""

    def main(builtin_params: dict[str, Any] | None = None) -> None:
        raise Launched(builtin_params or {})

    stand_in = sys.modules["lit.main"] = ModuleType("lit.main")
    stand_in.main = main
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    try:
        with open(path, "rb") as script:
            exec(compile(script.read(), path, "exec"), {"__name__": "__main__", "__file__": path})
    except Launched as launched:
        return launched.args[0]
    finally:
        del sys.modules["lit.main"]
    return {}


def runner_parts() -> list[tuple[Any, str, Any]]:
    """Each name in the modules and classes that run a test, with its owner and its value."""
    modules = [lit.TestRunner, lit.Test, lit.ShUtil, lit.worker, lit.formats.base, lit.formats.shtest]
    members = [value for module in modules for value in vars(module).values()]
    classes = [value for value in members if isinstance(value, type) and value.__module__.startswith("lit.")]
    return [(owner, *item) for owner in modules + classes for item in vars(owner).items()]


def pattern_source(pattern: str | re.Pattern[str]) -> str:
    if isinstance(pattern, str):
        return pattern
    flags = "".join(letter for letter, flag in REGEX_FLAGS.items() if pattern.flags & flag)
    return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern


def with_control_characters(template: str) -> str:
    """Expands the `\\n` and `\\t` in a template for `re.sub`, and leaves its other escapes."""
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[0]), template)


class Server:
    def __init__(self, params: dict[str, Any], settings: dict[str, Any]) -> None:
        self.exclude_xfail = settings["exclude_xfail"]
        self.parts = runner_parts()
        # Each configuration with its suite, by the number that lowerdeck knows it by.
        self.configs: list[tuple[Any, Any]] = []
        self.listings: dict[tuple[int, tuple[str, ...]], list[Any]] = {}
        self.tests: dict[tuple[int, str], Any] = {}
        self.words: set[str] = set()
        # Older versions of lit read every substitution's value as a template.
        self.has_templates = lit.TestRunner.applySubstitutions(["a"], [("(a)", r"\1")]) == ["a"]
        # The constructor's parameters vary between versions of lit.
        flags = settings["lit"]
        offered = dict(
            progname="lowerdeck", path=settings["path"], params=params, order="smart", isWindows=False,
            quiet=False, diagnostic_level=flags["diagnostic_level"] or "note", debug=flags["debug"],
            useValgrind=flags["valgrind"], valgrindLeakCheck=flags["valgrind_leak_check"],
            valgrindArgs=flags["valgrind_args"], per_test_coverage=flags["per_test_coverage"],
            gtest_sharding=not flags["no_gtest_sharding"], config_prefix=flags["config_prefix"],
            noExecute=settings["no_execute"], maxRetriesPerTest=settings["retries"],
            maxIndividualTestTime=NoTimeLimitSet(),
        )
        class_ = lit.LitConfig.LitConfig
        # lit needs psutil to enforce a time-out, and lowerdeck does not.
        class_.maxIndividualTestTimeIsSupported = (True, "")
        accepted = class_.__init__.__code__.co_varnames
        self.lit_config = class_(**{key: offered[key] for key in offered if key in accepted})
        load_config = self.lit_config.load_config
        self.lit_config.load_config = lambda config, path: load_config(config, self.scan(path))

    def scan(self, path: str) -> str:
        """Notes the quoted words of a file: any of them may be a feature on another machine."""
        with open(path, errors="replace") as source:
            self.words.update(re.findall(r"""["']([-+=.\w]+)(?=["'])""", source.read()))
        return path

    def evaluate(self, path: str, parent: int | None) -> dict[str, Any]:
        known_words = set(self.words)
        if parent is None:
            folder = os.path.dirname(path)
            mapped = self.lit_config.params.get("config_map") or {}
            path = mapped.get(os.path.realpath(path)) or mapped.get(path, path)
            config = lit.TestingConfig.TestingConfig.fromdefaults(self.lit_config)
            config.load_from_path(self.scan(path), self.lit_config)
            roots = [os.path.realpath(root or folder) for root in (config.test_source_root, config.test_exec_root)]
            suite = lit.Test.TestSuite(config.name, *roots, config)
            if "lit.llvm.config" in sys.modules:
                self.scan(sys.modules["lit.llvm.config"].__file__)
        else:
            config, suite = copy.deepcopy(self.configs[parent][0]), self.configs[parent][1]
            config.load_from_path(self.scan(path), self.lit_config)
        if self.lit_config.numErrors:
            sys.exit(2)
        self.configs.append((config, suite))
        words = self.words if parent is None else self.words - known_words
        return {"id": len(self.configs) - 1, "words": list(words), **self.describe(config, suite)}

    def describe(self, config: Any, suite: Any) -> dict[str, Any]:
        format_ = config.test_format
        pairs = [*getattr(format_, "extra_substitutions", []), *config.substitutions]
        timeout = getattr(config, "maxIndividualTestTime", 0) or self.lit_config.maxIndividualTestTime
        group = config.parallelism_group
        slots = self.lit_config.parallelism_groups.get(group) if isinstance(group, str) else None
        matches_triple = "triple" in lit.BooleanExpression.BooleanExpression.evaluate.__code__.co_varnames
        return dict(
            name=suite.name,
            source_root=suite.source_root,
            exec_root=suite.exec_root,
            suffixes=list(config.suffixes) if format_ else [],
            # lit compares names alone, so a path among these excludes nothing.
            excludes=[name for name in config.excludes if "/" not in str(name)],
            substitutions=[self.substitution(*pair) for pair in pairs],
            recursion_limit=config.recursiveExpansionLimit,
            features=[name for name in config.available_features if isinstance(name, str)],
            limit_to_features=list(config.limit_to_features),
            environment={name: str(value) for name, value in config.environment.items()},
            timeout=None if isinstance(timeout, NoTimeLimitSet) else timeout,
            unsupported=bool(config.unsupported),
            lint_allow=list(getattr(config, "lint_allow", [])),
            pipefail=bool(config.pipefail),
            format=self.classify(format_),
            is_patched=any(vars(owner).get(name) is not value for owner, name, value in self.parts),
            execute_external=bool(getattr(format_, "execute_external", False)),
            preamble=list(getattr(format_, "preamble_commands", [])),
            retries=getattr(config, "test_retry_attempts", None),
            standalone=bool(getattr(config, "standalone_tests", False)),
            group=slots and (group, slots),
            has_temp_dir_substitution=lit.__versioninfo__[0] < 22,
            triple=str(getattr(suite.config, "target_triple", "")) if matches_triple else None,
        )

    def substitution(self, pattern: str | re.Pattern[str], value: object) -> tuple[str, str, bool]:
        text = str(value)
        is_template = type(value).__name__ == "SubstituteCaptures" or (self.has_templates and "\\" in text)
        return pattern_source(pattern), with_control_characters(text) if is_template else text, is_template

    def classify(self, format_: Any) -> str:
        if format_ is not None and not isinstance(format_, lit.formats.ShTest):
            return "Other"
        overrides = format_ is not None and any(
            name in vars(format_) or getattr(type(format_), name, None) is not getattr(lit.formats.ShTest, name, None)
            for name in ("execute", "getTestsInDirectory", "getTestsForPath")
        )
        return "ExtendedShTest" if overrides else "ShTest"

    def listing(self, config: int, folder: tuple[str, ...]) -> list[Any]:
        local, suite = self.configs[config]
        if (config, folder) not in self.listings and os.path.isdir(suite.getSourcePath(folder)):
            tests = local.test_format.getTestsInDirectory(suite, folder, self.lit_config, local)
            self.listings[config, folder] = list(tests)
        return self.listings.get((config, folder), [])

    def find(self, config: int, path: list[str]) -> list[str]:
        """The tests that a folder holds itself, or that any other path stands for."""
        (local, suite), parts = self.configs[config], tuple(path)
        source, format_ = suite.getSourcePath(parts), local.test_format
        is_file_based = isinstance(format_, lit.formats.FileBasedTest) and hasattr(format_, "getTestsForPath")
        if os.path.isdir(source):
            tests = self.listing(config, parts)
        elif is_file_based and os.path.exists(source):
            tests = format_.getTestsForPath(suite, parts, self.lit_config, local)
        else:
            # Such as `bin/FooTests/0/2`, a shard of a GoogleTest program.
            listed = (test for depth in range(len(parts)) for test in self.listing(config, parts[:depth]))
            tests = (test for test in listed if f"{os.path.normpath(test.getSourcePath())}/".startswith(f"{source}/"))
        found = {os.path.normpath(os.path.join(*test.path_in_suite)): test for test in tests}
        self.tests.update({(config, name): test for name, test in found.items()})
        return list(found)

    def run(self, config: int, path: list[str], environment: dict[str, str], xfail: bool | None) -> dict[str, Any]:
        local, suite = self.configs[config]
        test = self.tests.get((config, os.path.join(*path))) or lit.Test.Test(suite, tuple(path), local)
        test.xfails += ["*"] if xfail else []
        test.xfail_not, test.exclude_xfail = xfail is False, self.exclude_xfail
        os.environ.update(environment)
        test.config.environment.update(environment)
        # lowerdeck keeps the time.
        self.lit_config.maxIndividualTestTime = test.config.maxIndividualTestTime = 0
        lit.worker.initialize(self.lit_config, {})
        on_interrupt(signal.SIG_DFL)
        result = lit.worker.execute(test).result
        if os.path.exists(getattr(test, "gtest_json_file", None) or ""):
            os.remove(test.gtest_json_file)
        output = str(result.output).encode(errors="replace").decode()
        return dict(code=result.code.name, is_failure=result.code.isFailure, output=output)


def on_interrupt(action: signal.Handlers) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, action)


def connections(control: socket.socket) -> Iterator[socket.socket]:
    while messages := control.recvmsg(1, socket.CMSG_SPACE(4))[1]:
        with socket.socket(fileno=array.array("i", messages[0][2])[0]) as connection:
            connection.set_inheritable(False)
            yield connection


def reply(connection: socket.socket, answer: object) -> None:
    sys.stdout.flush()
    connection.sendall(json.dumps(answer, default=str).encode() + b"\n")


def run_in_child(server: Server, connection: socket.socket, arguments: dict[str, Any]) -> None:
    """Runs a test in a process group that dies with the test, or when lowerdeck hangs up."""

    def die_on_hang_up() -> None:
        connection.recv(1)
        os.killpg(os.getpid(), signal.SIGKILL)

    try:
        os.setpgid(0, 0)
        threading.Thread(target=die_on_hang_up, daemon=True).start()
        reply(connection, server.run(**arguments))
    except BaseException:
        reply(connection, dict(code="UNRESOLVED", is_failure=True, output=traceback.format_exc()))
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def serve(server: Server, control: socket.socket) -> None:
    children: list[int] = []
    for connection in connections(control):
        with connection.makefile("rb") as lines:
            method, arguments = json.loads(lines.readline())
        if method == "run":
            children = [child for child in children if os.waitpid(child, os.WNOHANG)[0] == 0]
            # A fork has what the configurations have made, and their changes to lit.
            children.append(os.fork())
            if children[-1] == 0:
                control.close()
                run_in_child(server, connection, arguments)
        else:
            on_interrupt(signal.SIG_DFL)
            answer = getattr(server, method)(**arguments)
            # While tests run, only the end of stdin ends this process, so that it can clean up.
            on_interrupt(signal.SIG_IGN)
            reply(connection, answer)
    on_interrupt(signal.SIG_DFL)


# Configurations print, and start programs that read: keep both away from lowerdeck's streams.
control_socket = socket.socket(fileno=os.dup(0))
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
on_interrupt(signal.SIG_DFL)
settings = json.loads(sys.argv.pop())
try:
    launcher_params = run_launcher(settings["launcher"]) if settings["launcher"] else {}
    import lit.BooleanExpression
    import lit.LitConfig
    import lit.TestingConfig
    import lit.formats
    import lit.worker
except ImportError as error:
    sys.exit(NO_LIT if (error.name or "").partition(".")[0] == "lit" else error)
serve(Server({**launcher_params, **dict(settings["params"])}, settings), control_socket)
