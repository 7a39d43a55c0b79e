"""Each board's complete set of files, and the archive that carries them to PCs where mpy-cross cannot run."""

import hashlib
import zipfile
from collections.abc import Mapping
from pathlib import Path

from meowcade import __version__
from meowcade.errors import MeowcadeError
from meowcade.firmware.startup import FOLDER, startup_files
from meowcade.firmware.targets import Target

ARCHIVE = Path(__file__).with_name("firmware.zip")
BUILD_ID_FILE = f"{FOLDER}/build.txt"
PROBE_FILE = f"{FOLDER}/classroom_onboard_probe.mpy"
_FIRST_FILES = ("/launcher.mpy", "_wiring.mpy", "/meowbit_panel.mpy", "_drawing_curves.mpy")
_NEXT_FILES = tuple(f"{FOLDER}/{start}" for start in ("console", "drivers", "engine_slots", "kit_"))


def bundle(target: Target, modules: Mapping[str, bytes]) -> dict[str, bytes]:
    """Puts these files in our folder, and adds the start-up files and the build's ID."""
    files = startup_files(target.name) | {f"{FOLDER}/{name}": data for name, data in modules.items()}
    digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
    files[BUILD_ID_FILE] = f"{__version__}+{digest[:10]}".encode()
    return {path: files[path] for path in sorted(files, key=folder_order)}


def folder_order(path: str) -> tuple[bool, bool, str]:
    """A board searches a folder from its first file. So first come those that every start needs, then every game."""
    return not path.endswith(_FIRST_FILES), not path.startswith(_NEXT_FILES), path


def shipped_files(target: Target, start: str = "") -> dict[str, bytes]:
    """What `meowcade flash` installs, or only those whose paths start so."""
    prefix = f"{target.name}/"
    try:
        with zipfile.ZipFile(ARCHIVE) as archive:
            files = {
                name[len(prefix) :]: archive.read(name)
                for name in archive.namelist()
                if name.startswith(prefix + start)
            }
    except (FileNotFoundError, zipfile.BadZipFile):
        files = {}
    if not files:
        raise MeowcadeError(
            f"{ARCHIVE} holds no firmware for the {target.name}. "
            "Install Meowcade again or, in a checkout, run `make firmware`."
        )
    return files


def shipped_build_id(target: Target) -> str:
    return shipped_files(target, BUILD_ID_FILE)[BUILD_ID_FILE].decode()


def write_archive(builds: Mapping[str, Mapping[str, bytes]], path: Path) -> None:
    """The same files always give the same bytes."""
    partial = path.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w") as archive:
        for target_name, files in sorted(builds.items()):
            for name, data in sorted(files.items()):
                entry = zipfile.ZipInfo(f"{target_name}/{name}")
                entry.create_system = 3  # otherwise it names the PC's operating system
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    partial.replace(path)
