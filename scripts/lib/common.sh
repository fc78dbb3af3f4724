# shellcheck shell=bash
# Sourced by every script: strict mode, the checkout's root as working directory, and messages.

set -euo pipefail
caller_directory=$PWD
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cd "$root"

# Tools that the system lacks and no package supplies are kept here, for every checkout.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/easy_ping
export PATH=$tools/bin:$tools/node/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:/usr/sbin:/sbin

step() { printf '\n==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }
platform() { uname -sm | tr 'A-Z ' 'a-z-'; }
manifest_value() { sed -n "s/^$1 = \"\(.*\)\"/\1/p" Cargo.toml; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Prints a path that the caller gave, as seen from anywhere.
absolute() { if [[ $1 == /* ]]; then echo "$1"; else echo "$caller_directory/$1"; fi; }

# Answers an argument that the script doesn't take with the comment at its top.
usage() {
  sed -n '2,/^$/s/^# \{0,1\}//p' "$(absolute "$0")"
  case $1 in -h | --help) exit 0 ;; *) die "unknown argument: $1" ;; esac
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    have sudo || die "this needs root, and sudo is not installed: $*"
    sudo "$@"
  fi
}
