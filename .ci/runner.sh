# Runs named steps, and tells at the end how each went. `.ci/run` sources this file, and sets $outside.
# shellcheck shell=bash disable=SC2154

steps=()
chosen=()
declare -A titles outcomes early is_done

# Names a step, whose function is `step_NAME`.
step() {
  steps+=("$1")
  titles[$1]=$2
}

# For a step that cannot run here, with the reason.
skip() { outcomes[$current]="SKIPPED, since $1"; }

# `start_early FUNCTION for STEP` starts it in the background, at a low priority, if that step is to run and it has not.
start_early() {
  [[ " ${chosen[*]} " == *" $3 "* && -z ${is_done[$1]:-} ]] || return 0
  set -m
  (
    renice -n 19 -p "$BASHPID" >/dev/null
    "$1"
  ) </dev/null >"$outside/$1.log" 2>&1 &
  set +m
  early[$1]=$!
}

# Runs each of these functions unless it has run, or waits for it if it was started early.
need() {
  local job status=0
  for job in "$@"; do
    if [ -n "${early[$job]:-}" ]; then
      wait "${early[$job]}" || status=$?
      unset "early[$job]"
      cat "$outside/$job.log"
      [ "$status" -eq 0 ] || exit "$status"
    elif [ -z "${is_done[$job]:-}" ]; then
      "$job"
    fi
    is_done[$job]=1
  done
}

list_steps() {
  local name
  for name in "${steps[@]}"; do
    printf '%-12s %s\n' "$name" "${titles[$name]}"
  done
}

choose_steps() {
  local name
  if [ "${1:-}" = --list ]; then
    list_steps
    exit
  fi
  for name in "$@"; do
    if [ -z "${titles[$name]:-}" ]; then
      echo "There is no step \"$name\". These are the steps:" >&2
      list_steps >&2
      exit 2
    fi
  done
  chosen=("${@:-${steps[@]}}")
}

# The first failure ends the run.
run_steps() {
  local start
  for current in "${chosen[@]}"; do
    printf '\n== %s: %s (at %d s)\n' "$current" "${titles[$current]}" "$SECONDS"
    start=$SECONDS
    outcomes[$current]=FAILED
    "step_$current"
    [ "${outcomes[$current]}" != FAILED ] || outcomes[$current]="passed in $((SECONDS - start)) s"
  done
}

finish() {
  local name job
  for job in "${early[@]}"; do
    kill -- "-$job" 2>/dev/null || true
  done
  rm -rf "$outside"
  [ "${#chosen[@]}" -eq 0 ] || printf '\n== After %d s\n' "$SECONDS"
  for name in "${chosen[@]}"; do
    printf '%-12s %s\n' "$name" "${outcomes[$name]:-not run}"
  done
}

trap finish EXIT
