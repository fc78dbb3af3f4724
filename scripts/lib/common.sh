# shellcheck shell=bash
# Sourced by every script: strict mode, the checkout's root as working directory, and messages.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
script=$root/scripts/$(basename "$0")
cd "$root"

step() { printf '\n==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Answers an argument that the script doesn't take with the comment at its top.
usage() {
  sed -n '2,/^$/s/^# \{0,1\}//p' "$script"
  case $1 in -h | --help) exit 0 ;; *) die "unknown argument: $1" ;; esac
}
