"""python -m luge: runs a script or a module with luge installed."""

import builtins
import os
import pkgutil
import runpy
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import NoReturn

from . import _library, install

USAGE = """\
usage: python -m luge [--no-summary] [--SETTING=VALUE...] SCRIPT [ARGUMENT...]
       python -m luge [--no-summary] [--SETTING=VALUE...] -m MODULE [ARGUMENT...]

Runs it with numpy's and SciPy's large solves and inverses on the GPUs. The options are those of
`luge run`: --min-size=500 sets LUGE_MIN_SIZE."""

PRELOADED = "--preloaded"  # in place of the options, once `luge run` has taken them
FLAGS = ("--no-summary", "--json", PRELOADED)


def refuse(message: str) -> NoReturn:
    print(f"luge: {message}", file=sys.stderr)
    sys.exit(2)


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Returns luge's options, and the program with its own."""
    count = 0
    while count < len(arguments) and arguments[count].startswith("-"):
        option = arguments[count]
        if option in ("-h", "--help"):
            print(USAGE)
            sys.exit()
        if option in ("-m", "--"):
            break
        if option not in FLAGS and not (option[:2] == "--" and "=" in option):
            refuse(f"{option!r} is no option; a setting is written as --min-size=500\n{USAGE}")
        count += 1
    program = arguments[count:]
    if program in ([], ["-m"], ["--"]):
        refuse(f"expected a script or a module\n{USAGE}")
    return arguments[:count], program


def restart_preloaded(options: list[str], program: list[str]) -> None:
    """Becomes `luge run`, so that child processes get luge too. Returns if it cannot."""
    command = _library.find_command()
    # LD_PRELOAD cannot hold a path with these.
    if command and not set(os.path.realpath(command)) & set(" :$"):
        interpreter = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv[1:])]
        again = [sys.executable, *interpreter, PRELOADED, *program]
        os.execv(command, [command, "run", *options, "--", *again])


def export_settings(options: list[str]) -> None:
    for option in options:
        name, is_setting, value = option[2:].partition("=")
        if name == "json":
            refuse("--json needs the luge command, in a folder without a space, a colon or a $")
        if is_setting:
            os.environ["LUGE_" + name.upper().replace("-", "_")] = value


def run(program: list[str]) -> None:
    """runpy's public functions would put this module back as __main__ while threads still run."""
    run_as_main = vars(runpy)["_run_module_as_main"]
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(__builtins__=builtins, __cached__=None)
    if program[0] == "-m":
        sys.argv = ["-m", *program[2:]]
        run_as_main(program[1])
        return
    sys.argv = program[program[0] == "--" :]
    script = os.path.abspath(sys.argv[0])
    is_package = pkgutil.get_importer(script) is not None  # a folder or an archive
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        sys.path[:1] = [] if is_package else [os.path.dirname(os.path.realpath(script))]
    if is_package:
        sys.path.insert(0, script)
        run_as_main("__main__", alter_argv=False)
        return
    try:
        with open(script, "rb") as file:
            source = file.read()
    except OSError as error:
        refuse(f"cannot read {sys.argv[0]!r}: {error.strerror}")
    module.__file__, module.__loader__ = script, SourceFileLoader("__main__", script)
    exec(compile(source, script, "exec"), vars(module))  # noqa: S102


def main() -> None:
    options, program = split_arguments(sys.argv[1:])
    is_preloaded = PRELOADED in options
    if not is_preloaded:
        restart_preloaded(options, program)
        export_settings(options)
    install(summary=not is_preloaded and "--no-summary" not in options)
    run(program)


if __name__ == "__main__":
    main()
