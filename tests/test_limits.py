"""Past each limit comes a clear refusal, under a cap on memory and on CPU time."""

import os
import subprocess
import sys

import pytest

pytest.importorskip("resource")

PROGRAM = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (40, 40))
import dataclasses, pathlib, random
import networkx as nx
import exact_scmi as xs

def saved(name, text):
    pathlib.Path(name).write_text(text)
    return name

coin = xs.Distribution.bernoulli("1/2")
copier = xs.Process(rounds=60, data=coin, learn=lambda past, z: z, loss=lambda w, z: w != z)
for job in {jobs!r}:
    try:
        eval(job)
    except xs.Error as error:
        assert isinstance(error, xs.TooLarge) or "nested" in str(error), error
        assert len(str(error)) < 600, job
    else:
        raise SystemExit(f"not refused: {{job}}")
"""

JOBS = {
    "numbers": [
        "xs.number('1e999999999')",
        "xs.number('7' * 10**7)",
        "xs.number(3) ** 10**15",
        "xs.log(2).decimal(10**9)",
        "xs.exp(10**30).decimal()",
        "xs.Joint.iid(range(64), coin)",
    ],
    "states": ["xs.analyse(copier)"],
    "paths": ["xs.selector_tree(copier)"],
    "rounds": [
        "xs.analyse(xs.load('constant', rounds=10**9))",
        "xs.analyse(xs.load('majority', rounds=10**5), max_megabytes=200)",
    ],
    "settings": [
        "xs.analyse(xs.load('batch_erm', rounds=200)).cmi('output')",
        "xs.analyse(xs.load('two_arms', rounds=200)).scmi()",
    ],
    "files": [
        "xs.load(saved('a.toml', 'version = ' + '[' * 10**5))",
        "xs.load(saved('a.toml', '#' * (3 * 10**7)))",
        "xs.read_graph(saved('a.dagitty', 'dag {' + '{' * 10**5 + 'a' + '}' * 10**5 + '}'))",
        "xs.read_table(saved('a.csv', 'x,p\\n0,1e999999999\\n1,0'))",
        "xs.read_class(saved('a.csv', '0,1\\n1,1e999999999'))",
        "xs.read_network(saved('a.bif', 'variable a { type discrete [1] {x}; } "
        "probability (a) { table 1e999999999; }'))",
        "xs.read_ground_truth(saved('a.json', '[' * 10**5))",
        "xs.FunctionClass.all_functions(60)",
    ],
}


@pytest.mark.parametrize("kind", JOBS)
def test_refusal_under_a_cap(tmp_path, kind):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(jobs=JOBS[kind])],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # Each thread reserves address space.
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-2000:]
