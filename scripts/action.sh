#!/usr/bin/env bash
# The steps of action.yml. Its inputs arrive as USELESS_* variables.
set -euo pipefail

inspect() {
  local checkout=false node=false
  if [ -e .git ] || git -C "$USELESS_ROOT" rev-parse --git-dir >/dev/null 2>&1; then checkout=true; fi
  if node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b >= 2019 ? 0 : 1)' 2>/dev/null; then
    node=true
  fi
  printf 'has-checkout=%s\nhas-node=%s\n' "$checkout" "$node" >>"$GITHUB_OUTPUT"
}

# A mistyped value must not switch the gate off.
is_on() {
  case "$2" in
    true) return 0 ;;
    false) return 1 ;;
    *) echo "::error::The input $1 must be true or false." && exit 2 ;;
  esac
}

review() {
  local useless=(node "$GITHUB_ACTION_PATH/scripts/run-from-clone.mjs" review "--root=$USELESS_ROOT")
  if is_on check "$USELESS_CHECK"; then useless+=(--check); fi
  if is_on strict "$USELESS_STRICT"; then useless+=(--strict); fi
  if is_on totals "$USELESS_TOTALS"; then useless+=(--totals); fi

  # actions/checkout fetches one commit by default. If this fetch fails too, the review names the remedy.
  if [ "$(git -C "$USELESS_ROOT" rev-parse --is-shallow-repository)" = true ]; then
    git -C "$USELESS_ROOT" fetch --quiet --no-tags --no-recurse-submodules --unshallow origin \
      '+refs/heads/*:refs/remotes/origin/*' "$(git -C "$USELESS_ROOT" rev-parse HEAD)" || true
  fi

  if [ -n "$USELESS_BASE" ]; then
    useless+=("--base=$USELESS_BASE")
  # The commit before a push is all zeros for a new branch, and may be gone after a forced push.
  elif git -C "$USELESS_ROOT" cat-file -e "$USELESS_EVENT_BASE^{commit}" 2>/dev/null; then
    useless+=("--base=$USELESS_EVENT_BASE")
  fi

  local status=0
  "${useless[@]}" --format github || status=$?
  # The run above has printed any error.
  "${useless[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
  exit "$status"
}

case "$1" in
  inspect) inspect ;;
  review) review ;;
esac
