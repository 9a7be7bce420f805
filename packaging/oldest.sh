#!/usr/bin/env bash
# Runs the tests on the oldest version of each library that pyproject.toml allows. It needs uv.
#
#   packaging/oldest.sh [arguments of pytest]
set -euo pipefail
cd "$(dirname "$0")/.."
export VIRTUAL_ENV=$PWD/build/oldest

uv venv --clear --python 3.11 "$VIRTUAL_ENV"
uv pip compile --quiet --resolution lowest-direct pyproject.toml >"$VIRTUAL_ENV/versions.txt"
# The tools for the tests have no lower bounds, so they are the newest that fit.
uv pip install --constraints "$VIRTUAL_ENV/versions.txt" --editable ".[checks]"
"$VIRTUAL_ENV/bin/python" -m pytest "$@"
