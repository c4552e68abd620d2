#!/usr/bin/env bash
# Installs Schemathesis, unless these very versions are there. All are pinned, since they decide what a seed generates.
set -euo pipefail
cd "$(dirname "$0")/../.."

wanted=test/schema/requirements.txt
environment=.cluster/schemathesis
cmp -s $wanted $environment/requirements.txt && exit
python3 -m venv --clear $environment
$environment/bin/pip install --quiet --disable-pip-version-check --requirement $wanted
cp $wanted $environment/
