"""Named problems that ship with the package. Each is a problem file, as a user would write one."""

import ast
import tomllib
from pathlib import Path

from exact_scmi.errors import unknown

_FOLDER = Path(__file__).with_name("problems")


def paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.iterdir()) if path.is_file()}


def path(name: str) -> Path:
    known = paths()
    found = known.get(name.lower().replace("-", "_"))
    if found is None:
        raise unknown("gallery name", name, known)
    return found


def source(name: str) -> str:
    return path(name).read_text(encoding="utf-8")


def summary(name: str) -> str:
    """The first line of the problem's description. The file is not run."""
    if path(name).suffix == ".toml":
        description = tomllib.loads(source(name))["description"]
    else:
        description = ast.get_docstring(ast.parse(source(name)))
    return str(description).partition("\n")[0]
