"""Evaluates lit configurations for lowerdeck, with the installed lit.

Each line of stdin is a JSON request, and each gets one line of JSON in reply. The first request
holds the command line's settings; each later one names a configuration file and its parent.
"""

from __future__ import annotations

import sys

# `python -c` searches the current folder first, where a `lit` folder would hide the package.
sys.path[:] = [folder for folder in sys.path if folder]

import atexit
import gc
import json
import os
import re
import signal
from importlib.machinery import PathFinder
from types import ModuleType

NO_LIT = 3


class Launched(BaseException):
    """Carries the parameters that a launcher passes to lit's `main`."""


def run_launcher(path: str) -> dict[str, object]:
    """Lets the `lit` script extend `sys.path`, and stops it where it would start lit."""

    def main(builtin_params: dict[str, object] | None = None) -> None:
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


def defer(name: str, package: ModuleType | None = None) -> None:
    """Makes importing a module free, by running its code only when an attribute is first read."""
    spec = PathFinder.find_spec(name, package and package.__path__)
    if name in sys.modules or spec is None or spec.submodule_search_locations:
        return
    module = sys.modules[name] = ModuleType(name)

    def load(attribute: str) -> object:
        if attribute == "__path__":
            raise AttributeError(attribute)
        del module.__getattr__
        spec.loader.exec_module(module)
        return getattr(module, attribute)

    vars(module).update(__spec__=spec, __file__=spec.origin, __package__=spec.parent, __getattr__=load)
    if package:
        setattr(package, name.rpartition(".")[2], module)


def import_lit() -> ModuleType:
    """Imports what configurations need. Most of lit's start-up goes to code that runs tests."""
    import lit

    for name in ("inspect", "platform", "subprocess", "pathlib", "shlex", "shutil", "numbers"):
        defer(name)
    for name in ("lit.TestRunner", "lit.Test", "lit.util"):
        defer(name, lit)
    import lit.LitConfig
    import lit.TestingConfig
    import lit.formats

    return lit


class Evaluator:
    def __init__(self, launcher: str | None, params: list[list[str]], path: list[str]) -> None:
        builtin_params = run_launcher(launcher) if launcher else {}
        self.lit = import_lit()
        self.configs: list[object] = []
        self.words: set[str] = set()
        # The constructor's parameters vary between versions of lit.
        offered = dict(
            progname="lowerdeck", path=path, params={**builtin_params, **dict(params)},
            quiet=False, diagnostic_level="note", order="smart", debug=False, noExecute=False,
            useValgrind=False, valgrindLeakCheck=False, valgrindArgs=[], isWindows=False,
        )
        class_ = self.lit.LitConfig.LitConfig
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

    def evaluate(self, path: str, parent: int | None) -> dict[str, object]:
        known_words = set(self.words)
        if parent is None:
            mapped = self.lit_config.params.get("config_map") or {}
            path = mapped.get(os.path.realpath(path)) or mapped.get(path, path)
            config = self.lit.TestingConfig.TestingConfig.fromdefaults(self.lit_config)
        else:
            import copy

            config = copy.deepcopy(self.configs[parent])
        config.load_from_path(self.scan(path), self.lit_config)
        if self.lit_config.numErrors:
            sys.exit(2)
        if parent is None and "lit.llvm.config" in sys.modules:
            self.scan(sys.modules["lit.llvm.config"].__file__)
        self.configs.append(config)
        words = self.words if parent is None else self.words - known_words
        return {"id": len(self.configs) - 1, "words": list(words), **self.describe(config)}

    def describe(self, config: object) -> dict[str, object]:
        format_ = config.test_format
        shtest = self.lit.formats.ShTest
        is_shtest = isinstance(format_, shtest) and all(
            getattr(type(format_), method, None) is getattr(shtest, method, None)
            for method in ("execute", "getTestsInDirectory", "getTestsForPath")
        )
        pairs = [*getattr(format_, "extra_substitutions", []), *config.substitutions]
        timeout = getattr(config, "maxIndividualTestTime", 0) or self.lit_config.maxIndividualTestTime
        group = config.parallelism_group
        slots = self.lit_config.parallelism_groups.get(group) if isinstance(group, str) else None
        return dict(
            name=config.name,
            source_root=config.test_source_root,
            exec_root=config.test_exec_root,
            suffixes=list(config.suffixes) if format_ else [],
            # lit compares names alone, so a path among these excludes nothing.
            excludes=[name for name in config.excludes if "/" not in str(name)],
            substitutions=[
                (getattr(key, "pattern", key), str(value), type(value).__name__ == "SubstituteCaptures")
                for key, value in pairs
            ],
            recursion_limit=config.recursiveExpansionLimit,
            features=[name for name in config.available_features if isinstance(name, str)],
            limit_to_features=list(config.limit_to_features),
            environment={name: str(value) for name, value in config.environment.items()},
            timeout=timeout or None,
            unsupported=bool(config.unsupported),
            pipefail=bool(config.pipefail),
            foreign_format=None if is_shtest or format_ is None else type(format_).__name__,
            execute_external=bool(getattr(format_, "execute_external", False)),
            preamble=list(getattr(format_, "preamble_commands", [])),
            retries=getattr(config, "test_retry_attempts", 0) or 0,
            standalone=bool(getattr(config, "standalone_tests", False)),
            group=slots and (group, slots),
        )


def on_interrupt(action: signal.Handlers) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, action)


def serve() -> None:
    # Configurations print, and start programs that read: keep both off the two pipes.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    on_interrupt(signal.SIG_DFL)
    try:
        evaluator = Evaluator(**json.loads(requests.readline()))
    except ImportError as error:
        sys.exit(NO_LIT if (error.name or "").partition(".")[0] == "lit" else error)
    for request in requests:
        on_interrupt(signal.SIG_DFL)
        reply = evaluator.evaluate(**json.loads(request))
        # While tests run, only the end of stdin ends this process, so that it can clean up.
        on_interrupt(signal.SIG_IGN)
        sys.stdout.flush()
        print(json.dumps(reply, default=str), file=replies, flush=True)
    on_interrupt(signal.SIG_DFL)


gc.disable()
serve()
# Configurations clean up through atexit. The rest of Python's shutdown only takes time.
atexit._run_exitfuncs()
sys.stdout.flush()
os._exit(0)
