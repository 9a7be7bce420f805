#!/usr/bin/env bash
# Runs Windows Python on this checkout, on x86-64 Linux. It needs root, debootstrap, micromamba and uv.
#
#   packaging/emulation/wine.sh --set-up
#   packaging/emulation/wine.sh python -m pytest
#   packaging/emulation/wine.sh python packaging/bundle.py
#
# All that it installs goes into the folder `wine` of $EMULATION, or else of build/.
set -euo pipefail
script=$(realpath "$0")
root=$(realpath "$(dirname "$script")/../..")
folder=$(realpath -m "${EMULATION:-$root/build}/wine")
debian=$folder/debian

# Debian 12's Wine 8 fails on NumPy, pydantic and Qt, so Wine comes with a Debian 13 of its own.
install_wine() {
    [ -d "$debian" ] || debootstrap --variant=minbase trixie "$debian"
    chroot "$debian" apt-get install --yes --no-install-recommends wine wine64 binutils-mingw-w64-x86-64 \
        fontconfig fonts-liberation fonts-wqy-microhei libxcursor1 libxfixes3 libxi6 libxrandr2 libxrender1
}

install_python() {
    [ -d "$folder/python" ] || micromamba create --yes --prefix "$folder/python" --channel conda-forge \
        --platform win-64 python=3.13
    uv pip install --target "$folder/python/Lib/site-packages" --python-version 3.13 \
        --python-platform x86_64-pc-windows-msvc --reinstall-package network-playground \
        --editable "$root" --requirements "$root/pyproject.toml" --extra checks --extra bundle
    sed -i "s|$root|C:/project/checkout|g" "$folder"/python/Lib/site-packages/__editable__*.py
}

# Qt imports functions that Wine lacks, and works if they return 0. `stand_in NAME IMPORTER` makes NAME.dll.
stand_in() {
    local tool=(chroot "$debian" env --chdir=/tmp) importer=$folder/python/Lib/site-packages/PySide6/$2
    "${tool[@]}" sh -c 'cat > importer.dll && x86_64-w64-mingw32-objdump -p importer.dll' < "$importer" |
        awk -v name="$1.dll" '
            /DLL Name:/ { inside = tolower($3) == name; next }
            inside && !NF { inside = 0 }
            inside && $1 != "vma:" { print ".globl " $NF "\n" $NF ":" }
            END { print "xor %eax, %eax\nret" }' |
        "${tool[@]}" x86_64-w64-mingw32-as -o stand-in.o
    "${tool[@]}" x86_64-w64-mingw32-ld --shared --export-all-symbols --entry 0 -o "$1.dll" stand-in.o
    mv "$debian/tmp/$1.dll" "$debian/root/.wine/drive_c/windows/system32/"
}

bind() {
    mkdir -p "$debian$2"
    mount --rbind "$1" "$debian$2"
}

# The mounts and the processes are this command's own, and end with it.
run() {
    mount -t proc proc "$debian/proc"
    mount -t tmpfs tmpfs "$debian/tmp"
    bind /dev /dev
    bind /sys /sys
    bind "$folder/python" /root/.wine/drive_c/python
    bind "$root" /root/.wine/drive_c/project/checkout
    [ ! -d "$root/../shared" ] || bind "$root/../shared" /root/.wine/drive_c/project/shared
    [ ! -d /tmp/.X11-unix ] || bind /tmp/.X11-unix /tmp/.X11-unix
    chroot "$debian" env --chdir=/root/.wine/drive_c/project/checkout HOME=/root XDG_RUNTIME_DIR=/tmp LC_ALL=C.UTF-8 \
        WINEDEBUG="${WINEDEBUG:--all}" WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase,mscms=n,b;winedbg.exe=' \
        WINEPATH='C:\python;C:\python\Library\bin' PYTHONPATH='C:\project\checkout' \
        sh -c 'wine "$@"; status=$?; wineserver --wait; exit $status' wine "$@"
}

case ${1:-} in
--set-up)
    install_wine
    install_python
    "$script" wineboot --init
    cp "$debian"/usr/share/fonts/truetype/*/* "$debian/root/.wine/drive_c/windows/Fonts/"
    # Windows has this itself, and Wine's lacks some of what NumPy calls.
    cp "$folder/python/ucrtbase.dll" "$debian/root/.wine/drive_c/windows/system32/"
    stand_in icuuc Qt6Core.dll
    stand_in mscms plugins/platforms/qwindows.dll
    ;;
--inside) run "${@:2}" ;;
*) exec unshare --mount --pid --fork --kill-child "$script" --inside "$@" ;;
esac
