# shellcheck shell=bash
# Finding a Postgres and copying it.

pg_major() { "$1" --version | sed -E 's/^PostgreSQL ([0-9]+).*/\1/'; }
has_headers() { [[ -f $("$1" --includedir-server)/postgres.h ]]; }
is_debian_postgres() { [[ $("$pg_config" --bindir) == /usr/lib/postgresql/* ]]; }

# Prints the pg_config of each supported Postgres server on this machine, newest first, or only the one asked for.
list_postgres() {
  local asked=${PG_CONFIG:-${PGRX_PG_CONFIG_PATH:-}} candidate bin
  if [[ $asked ]]; then
    if [[ $asked == */* ]]; then asked=$(absolute "$asked"); fi
    [[ $("$asked" --version 2>/dev/null) == PostgreSQL* ]] || die "$asked is not a pg_config"
    [[ $(pg_major "$asked") == 1[5-8] ]] || die "easy_ping needs Postgres 15 to 18, and $asked is $("$asked" --version)"
    command -v "$asked"
    return
  fi
  for candidate in /usr/lib/postgresql/1{8,7,6,5}/bin/pg_config /usr/pgsql-1{8,7,6,5}/bin/pg_config pg_config; do
    bin=$("$candidate" --bindir 2>/dev/null) || continue
    if [[ -x $bin/postgres && $(pg_major "$candidate") == 1[5-8] ]]; then echo "$bin/pg_config"; fi
  done | awk '!seen[$0]++'
}

# Sets $pg_config and $pg_feature to the first of those, and points pgrx at it.
use_postgres() {
  pg_config=$(list_postgres | sed -n 1p)
  [[ $pg_config ]] || die "found no Postgres 15 to 18; scripts/test installs one, or set PG_CONFIG to a pg_config"
  has_headers "$pg_config" || die "the server headers of $pg_config are not installed"
  pg_feature=pg$(pg_major "$pg_config")

  # A change to either variable makes pgrx generate its bindings again, which is wasted on a copy of the same Postgres.
  export -n PG_CONFIG
  if [[ $("${PGRX_PG_CONFIG_PATH:-true}" --configure --version) != "$("$pg_config" --configure --version)" ]]; then
    PGRX_PG_CONFIG_PATH=$(pg_config_for_pgrx)
    export PGRX_PG_CONFIG_PATH
  fi
  # The workaround adds a linker flag, which compiles every dependency a second time. Only ARM needs it.
  if [[ $(uname -m) == x86_64 ]]; then export CARGO_PGRX_DISABLE_GC_SECTIONS_WORKAROUND=1; fi
  if [[ $OSTYPE == linux* ]] && grep -q '^#define HAVE_XLOCALE_H' "$("$pg_config" --includedir-server)/pg_config.h"; then
    [[ ${C_INCLUDE_PATH:-} == *scripts/lib/include* ]] ||
      export C_INCLUDE_PATH=$PWD/scripts/lib/include${C_INCLUDE_PATH:+:$C_INCLUDE_PATH}
  fi
}

# pgrx refuses a Postgres that was compiled with flags it doesn't know. Conda's has two, which only tune the optimiser.
# Prints $pg_config, or else a stand-in that leaves those out.
pg_config_for_pgrx() {
  local flags='-ftree-vectorize|-fno-merge-constants' stand_in
  if [[ $("$pg_config" --cflags) =~ $flags ]]; then
    stand_in=${tools:?}/pg_config-$(cksum <<<"$pg_config" | cut -d ' ' -f 1)
    mkdir -p "$tools"
    [[ -x $stand_in ]] || printf '#!/usr/bin/env bash\n%q "$@" | sed -E %q\n' "$pg_config" "s/ ($flags)//g" >"$stand_in"
    chmod 755 "$stand_in"
  fi
  echo "${stand_in:-$pg_config}"
}

# Copies $pg_config's installation, less any easy_ping in it, under a directory, and prints the copy's bin directory.
copy_postgres() {
  local prefix=$1 original bin
  original=$("$pg_config" --bindir)
  bin=$prefix$original
  if [[ ! -f $prefix/complete ]]; then
    rm -rf "$prefix"
    mkdir -p "$prefix"
    if [[ -d $original/../conda-meta ]]; then
      # Conda writes an environment's path into its binaries, so only conda can make another.
      "$(command -v micromamba || echo conda)" create --quiet --yes --clone "${original%/bin}" --prefix "${bin%/bin}" >&2
    else
      # Postgres finds its files relative to its binaries.
      "$pg_config" --bindir --pkglibdir --sharedir --includedir-server | sed 's|^/||' |
        tar -C / --exclude 'easy_ping.*' --exclude 'easy_ping--*' -cf - -T - | tar -C "$prefix" -xf -
    fi || die "could not copy the Postgres of $pg_config"
    touch "$prefix/complete"
  fi
  [[ $("$bin/pg_config" --pkglibdir) == "$prefix"/* ]] || die "the Postgres of $pg_config does not work from a copy"
  echo "$bin"
}

# Prints the directory for this checkout's copy of $pg_config's Postgres. It is outside the checkout
# because root runs clusters as an unprivileged user, who may not be able to enter that.
private_prefix() {
  local home id
  home=$(cd /var/tmp && pwd -P)/easy_ping-$(id -u)
  mkdir -p "$home"
  [[ -O $home && ! -L $home ]] || die "$home belongs to someone else"
  id=$(echo "$PWD $pg_config $("$pg_config" --version)" | cksum)
  echo "$home/$pg_feature-${id%% *}"
}
