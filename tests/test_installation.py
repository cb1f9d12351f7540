"""The package as users get it: outside the checkout, from a wheel or a git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import exact_scmi as xs

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_export_exists():
    assert all(getattr(xs, name) is not None for name in xs.__all__)


def test_the_main_job_loads_neither_sympy_nor_matplotlib():
    program = (
        "import sys, exact_scmi as xs; print(xs.check(xs.load('majority')).ok, "
        "{'sympy', 'matplotlib'} & sys.modules.keys())"
    )
    assert run(sys.executable, "-c", program).strip() == "True set()"


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_it_works_when_installed_elsewhere(tmp_path, kind):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT / "exact_scmi", source / "exact_scmi")
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, source)
    pip, offline = (
        (sys.executable, "-m", "pip"),
        ("--no-deps", "--no-build-isolation", "--no-index"),
    )
    if kind == "wheel":
        run(*pip, "wheel", *offline, "-w", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        for step in ("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "A copy"):
            run("git", *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--target", target, package)
    shutil.rmtree(source)

    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    where = run(sys.executable, "-c", "import exact_scmi; print(exact_scmi.__file__)", **outside)
    assert Path(where.strip()).is_relative_to(target)
    assert (target / "exact_scmi" / "py.typed").exists()
    command = (sys.executable, target / "bin" / "exact-scmi")
    assert "260/243*log(2)" in run(*command, "check", "stopped", **outside)
    if kind == "wheel":
        run(*command, "check", "majority", "--html", "page.html", **outside)
        assert "scmi.thm2" in (tmp_path / "page.html").read_text(encoding="utf-8")
