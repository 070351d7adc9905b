# shellcheck shell=bash
# Sourced by the checks of the wheel: builds it, and enters an empty environment outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
uv="$root/.venv/bin/uv"
work=$(mktemp -d)
trap 'find "$work" -type d -exec chmod u+w {} +; rm -rf "$work"' EXIT
"$uv" build -q --wheel --out-dir "$work" "$root"
cd "$work"
"$uv" venv -q --python "$root/.venv/bin/python" env
export PATH="$work/env/bin:$PATH" VIRTUAL_ENV="$work/env"

has_rows() { python -c "import json, sys; assert json.load(sys.stdin)"; }

# Leaves a simulated log in the folder "shop".
run_every_command() {
  earlyrev simulate --reviews 4000 --products 150 --weeks 60 --out shop
  for command in inspect "evaluate reviewers" "evaluate reviewers --protocol launch" \
    "evaluate ranks" "invite --title Kettle" forecast; do
    # shellcheck disable=SC2086
    earlyrev $command shop --output json | has_rows
  done
  (earlyrev fetch yelp 2>&1 || true) | grep -q "Ask for it"
  (earlyrev book 2>&1 || true) | grep -q "extra named book"
}
