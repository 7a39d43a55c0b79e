"""`python -m meowcade.build` rebuilds the firmware archive."""

from meowcade.build.bundle import ARCHIVE, BUILD_ID_FILE, fresh_builds, write_archive

builds = fresh_builds()
write_archive(builds, ARCHIVE)
for name, files in builds.items():
    print(f"{name}: {files[BUILD_ID_FILE].decode()}, {len(files)} files, {sum(map(len, files.values())):,} bytes")
