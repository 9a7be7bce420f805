#!/bin/sh
# Adds this folder's program to your desktop's menu, and makes it open .playground and .lesson files.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
{
    grep -v '^Exec=' "$here/network-playground.desktop"
    printf 'Exec="%s/playground" %%f\n' "$here"
} > "$data/applications/network-playground.desktop"
cp "$here/network-playground.xml" "$data/mime/packages/"
cp "$here/network-playground.svg" "$data/icons/hicolor/scalable/apps/"
update-mime-database "$data/mime" || echo "The file types will be known after your next login."
echo "Network Playground is in your menu."
