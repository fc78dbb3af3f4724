# shellcheck shell=bash
# Finding a Postgres, copying it, and building against it.

pg_major() { "$1" --version | sed -E 's/^PostgreSQL ([0-9]+).*/\1/'; }

# Prints the pg_config to build against: the one asked for, or else the newest that has a server and its headers.
find_pg_config() {
  local asked=${PG_CONFIG:-${PGRX_PG_CONFIG_PATH:-}} candidate
  if [[ $asked ]]; then
    command -v "$asked"
    return
  fi
  for candidate in /usr/lib/postgresql/1{8,7,6,5}/bin/pg_config "$(command -v pg_config)"; do
    if [[ -x $candidate && -x $("$candidate" --bindir)/postgres && -f $("$candidate" --includedir-server)/postgres.h ]]; then
      echo "$candidate"
      return
    fi
  done 2>/dev/null
  return 1
}

# Sets $pg_config and $pg_feature, and points pgrx at that Postgres.
use_postgres() {
  pg_config=$(find_pg_config) || die "found no Postgres with server headers; set PG_CONFIG to the path of a pg_config"
  pg_feature=pg$(pg_major "$pg_config")
  [[ $pg_feature == pg1[5-8] ]] || die "easy_ping needs Postgres 15 to 18, and $pg_config is $("$pg_config" --version)"
  export PGRX_PG_CONFIG_PATH=$pg_config
  # The workaround adds a linker flag, which compiles every dependency a second time. Only ARM needs it.
  if [[ $(uname -m) == x86_64 ]]; then export CARGO_PGRX_DISABLE_GC_SECTIONS_WORKAROUND=1; fi
}

# Copies $pg_config's installation under a new directory, and prints the copy's bin directory.
# Postgres finds its files relative to its binaries, so what is installed in the copy stays there.
copy_postgres() {
  local prefix=$1 bin
  bin=$prefix$("$pg_config" --bindir)
  if [[ ! -d $prefix ]]; then
    mkdir -p "$prefix.partial"
    "$pg_config" --bindir --pkglibdir --sharedir --includedir-server | sed 's|^/||' |
      tar -C / -cf - -T - | tar -C "$prefix.partial" -xf -
    mv "$prefix.partial" "$prefix"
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
