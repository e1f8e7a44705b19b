"""The ways to bring luge into a program, each in a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

INVERT = """
import numpy as np
assert np.allclose(np.linalg.inv(np.eye(9) + 1), np.eye(9) - 0.1)
"""
NO_GPU = {"LUGE_DEVICES": "auto", "CUDA_VISIBLE_DEVICES": "", "LUGE_MIN_SIZE": ""}


@pytest.fixture
def python(tmp_path):
    def run(*arguments, script="", status=0, **settings):
        (tmp_path / "script.py").write_text(textwrap.dedent(script))
        log = tmp_path / "log"
        log.write_text("")
        environment = os.environ | {"LUGE_LOG": str(log)} | settings
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        done.routines = {
            line.split()[1].removeprefix("routine=")
            for line in log.read_text().splitlines()
            if " route=device " in line or " route=cpu " in line
        }
        return done

    return run


@pytest.mark.parametrize("program", [["script.py"], ["-m", "script"], ["--", "script.py"]])
def test_script_sees_what_plain_python_shows(python, program):
    script = """
        import atexit, os, sys
        print(__name__, sys.argv, os.path.realpath(sys.path[0]), sys.flags, "numpy" in sys.modules)
        atexit.register(lambda: print(sys.modules["__main__"].__file__))
        sys.exit(3)
    """
    arguments = [*program, "-m", "two words", "--no-summary"]
    plain = python("-O", *arguments, script=script, status=3)
    assert python("-O", "-m", "luge", *arguments, script=script, status=3).stdout == plain.stdout


def test_command(python):
    script = INVERT + "np.ones((9, 9)) @ np.eye(9)"
    done = python("-m", "luge", "script.py", script=script)
    assert done.routines == {"dgeinv", "dgemm"}
    assert done.stderr.count("luge run: 2 of 2 calls offloaded") == 1
    quiet = python("-m", "luge", "--no-summary", "--min-size=10", "script.py", script=script)
    assert (quiet.routines, quiet.stderr) == (set(), "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "expected a script"),
        (["absent.py"], "No such file"),
        (["--min-size", "5"], "no option"),
    ],
)
def test_wrong_command(python, arguments, message):
    assert message in python("-m", "luge", *arguments, status=2).stderr


def test_install_before_numpy(python):
    old_finder = "type('Old', (), {'find_module': lambda *_: None})()"
    script = (
        f"import luge, sys; sys.meta_path.insert(0, {old_finder}); luge.install(); luge.install()"
    )
    script = script + INVERT + "np.ones((9, 9)) @ np.eye(9)"
    done = python("script.py", script=script)
    assert done.routines == {"dgeinv", "dgemm"}
    assert done.stderr.count("luge run: 2 of 2 calls offloaded") == 1


def test_install_after_imports(python):
    script = """
        import pickle
        import numpy as np
        from numpy.linalg import inv
        from scipy.linalg import cholesky as factor
        import scipy.linalg, luge
        luge.load_ipython_extension(None)
        assert np.allclose(inv(np.eye(9) + 1), np.eye(9) - 0.1)
        assert np.allclose(factor(4 * np.eye(9)), 2 * np.eye(9))
        assert pickle.loads(pickle.dumps(factor)) is factor is scipy.linalg.cholesky
    """
    done = python("script.py", script=script)
    assert done.routines == {"dgeinv", "dpotrf"}
    assert "2 of 2 calls offloaded" in done.stderr


def test_other_arrays_keep_their_dispatch(python):
    script = """
        import numpy as np
        class Other:
            def __array_function__(self, function, *_):
                return {np.linalg.inv: "mine"}[function]
        assert np.linalg.inv(Other()) == "mine"
    """
    python("-m", "luge", "script.py", script=script)


def test_without_a_library(python, tmp_path):
    done = python("-m", "luge", "script.py", script=INVERT, PATH=str(tmp_path), LD_LIBRARY_PATH="")
    assert done.stderr.count("\n") == 1
    assert "without luge: libluge.so.0" in done.stderr


def test_library_from_the_module(python, tmp_path):
    command = shutil.which("luge")
    library = subprocess.check_output([command, "--library"], text=True).strip()
    settings = {"PATH": str(tmp_path), "LD_LIBRARY_PATH": os.path.dirname(library)}
    done = python("-m", "luge", "--min-size=9", "script.py", script=INVERT, **settings)
    assert done.routines == {"dgeinv"}


def test_without_a_gpu(python):
    script = """
        import numpy as np, scipy.linalg
        a = np.eye(800) + 1
        assert np.allclose(a @ scipy.linalg.lu_solve(scipy.linalg.lu_factor(a), a[0]), a[0])
        stack = np.ones((3000, 8, 8)) + np.eye(8)
        assert np.allclose(np.linalg.inv(stack), np.eye(8) - 1 / 9)
    """
    done = python("-m", "luge", "script.py", script=script, **NO_GPU)
    assert "dgetri_batch" in done.routines
    forced = python("-m", "luge", "script.py", script=INVERT, **NO_GPU | {"LUGE_MIN_SIZE": "1"})
    assert forced.stderr.count("no-device: ") == 1
    assert "0 of 1 call offloaded" in forced.stderr


def test_other_threads_run_meanwhile(python):
    script = """
        import sys, threading, numpy as np
        from luge import _library
        library, has_run = _library.load(), []
        call, begun = library.call, threading.Event()
        def watched(arguments):
            begun.set()
            result = call(arguments)
            assert has_run
            return result
        library.call = watched
        sys.setswitchinterval(1000)  # so the other thread runs only if the call lets it
        threading.Thread(target=lambda: begun.wait() and has_run.append(True)).start()
        np.linalg.inv(np.eye(400) + 1)
    """
    assert python("-m", "luge", "script.py", script=script).routines == {"dgeinv"}


def test_summary_of_a_late_install(python):
    script = "import numpy, luge; luge.install(); numpy.linalg.inv(numpy.eye(9))"
    assert "not timed" in python("script.py", script=script).stderr
    script = "import luge; luge.install(); import numpy; numpy.linalg.inv(numpy.eye(9))"
    assert "not timed" not in python("script.py", script=script).stderr


def test_summary_as_json(python):
    script = """
        import numpy as np
        np.linalg.eigh(np.linalg.inv(np.eye(9) + 1))
    """
    output = python("-m", "luge", "--json", "script.py", script=script).stderr
    summary = json.loads(output.splitlines()[-1])
    assert summary["offloaded"] == 1 and list(summary["not_taken"]) == ["dsyevd"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers(python, method):
    script = f"""
        import multiprocessing, numpy as np
        def invert(n):
            return np.allclose(np.linalg.inv(np.eye(n) + 1), np.eye(n) - 1 / (n + 1))
        if __name__ == "__main__":
            assert invert(9)
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                assert all(pool.map(invert, [10, 11, 12]))
    """
    summary = python("-m", "luge", "script.py", script=script).stderr
    assert f"{1 if method == 'fork' else 4} of 4 calls offloaded" in summary
    assert ('"spawn"' in summary) == (method == "fork")


def test_out_of_core(python, tmp_path):
    script = """
        import numpy as np, scipy.linalg
        x = np.random.default_rng(0).standard_normal((500, 1000))[::-1, ::2]
        a = x @ x.T + 500 * np.eye(500) + np.triu(x, 1)
        assert np.allclose(np.linalg.inv(a) @ a, np.eye(500))
        assert np.allclose(a @ np.linalg.solve(a, x), x)
        factor = scipy.linalg.cholesky(a, lower=True)
        assert np.allclose(np.tril(factor @ factor.T), np.tril(a))
    """
    python("-m", "luge", "--memory=500K", "--block=16", "script.py", script=script)
    log = (tmp_path / "log").read_text()
    for routine in ["dgeinv", "dgesv", "dpotrf"]:
        assert re.search(f"routine={routine} m=500 .* route=device .* slabs=(?!1 )", log)
    # Without room, numpy and SciPy get the calls.
    assert not python("-m", "luge", "--memory=1K", "script.py", script=script).routines & {"dgeinv"}
