#!/usr/bin/env bash
# Runs ARM Python on this checkout, on x86-64 Linux. It needs qemu-user, libc6-arm64-cross, micromamba and uv.
#
#   packaging/emulation/arm.sh --set-up
#   packaging/emulation/arm.sh -m pytest -n0 tests/network
#
# All that it installs goes into the folder `arm` of $EMULATION, or else of build/.
set -euo pipefail
script=$(realpath "$0")
root=$(realpath "$(dirname "$script")/../..")
folder=$(realpath -m "${EMULATION:-$root/build}/arm")
python=$folder/python

if [ "${1:-}" = --set-up ]; then
    [ -d "$python" ] || micromamba create --yes --prefix "$python" --channel conda-forge \
        --platform linux-aarch64 python=3.13
    # Qt for ARM needs a newer C library than the emulator is given, and the engine needs no Qt.
    uv pip install --target "$python/lib/python3.13/site-packages" --python-version 3.13 \
        --python-platform aarch64-manylinux_2_34 --editable "$root" \
        --excludes <(echo PySide6-Essentials) hypothesis psutil pytest pytest-xdist
    # Python takes this for itself, so that the processes it starts are emulated too.
    cat > "$python/bin/emulated" <<'END'
#!/bin/sh
exec qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu -0 "$0" "$(dirname "$0")/python" "$@"
END
    chmod +x "$python/bin/emulated"
else
    cd "$root"
    PYTHONPATH=$root PLAYGROUND_CACHE=$folder/cache exec "$python/bin/emulated" "$@"
fi
