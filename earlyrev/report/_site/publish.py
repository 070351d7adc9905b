"""Put a finished site in place, harming neither an earlier one nor anybody's other files."""

import json
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from earlyrev.errors import EarlyrevError

MANIFEST = ".earlyrev-site.json"


def check_destination(out: Path, files: tuple[str, ...] = ("index.html",)) -> None:
    """Refuse to write over, or through, anything in `out` that no earlier build wrote."""
    ours = _written(out)
    for name in files:
        target = out / name
        folders = [out / parent for parent in Path(name).parents[:-1]]
        blocked = [path for path in folders if path.is_symlink() or path.is_file()]
        if target.is_symlink() or target.is_dir() or (target.exists() and name not in ours):
            blocked.append(target)
        if blocked:
            raise EarlyrevError(
                f"{blocked[0]} was not written by earlyrev and is in the site's way. "
                "Move it, or choose another `out`."
            )


def publish(site: Path, out: Path) -> None:
    """Copy `site` into `out`, and remove what only the previous build wrote there."""
    files = tuple(path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    check_destination(out, files)
    stale = _written(out) - set(files)
    out.mkdir(parents=True, exist_ok=True)
    # The slow copy, which can fail, goes to one side. What follows it is only renames.
    with TemporaryDirectory(dir=out, prefix=".incoming-") as incoming:
        shutil.copytree(site, incoming, dirs_exist_ok=True)
        with _uninterrupted():
            (out / MANIFEST).write_text(json.dumps(sorted({*files, *stale})))
            for name in files:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                Path(incoming, name).replace(out / name)
            for name in stale:
                (out / name).unlink(missing_ok=True)
                with suppress(OSError):
                    (out / name).parent.rmdir()
            (out / MANIFEST).write_text(json.dumps(sorted(files)))


def _written(out: Path) -> set[str]:
    if not (out / MANIFEST).exists():
        return set()
    try:
        names = json.loads((out / MANIFEST).read_text())
    except ValueError:
        raise EarlyrevError(f"{out / MANIFEST} is damaged. Choose another `out`.") from None
    return {name for name in names if (out / name).resolve().is_relative_to(out.resolve())}


@contextmanager
def _uninterrupted() -> Iterator[None]:
    signals = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    in_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in signals if in_main}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
