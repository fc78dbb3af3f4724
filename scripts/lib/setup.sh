# shellcheck shell=bash
# Finding what is missing and installing it. Call the need_ functions, then install_missing.

packages=() installers=() descriptions=()

is_debian() { have apt-get && have dpkg; }
is_ubuntu() { grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release; }
at_least() { printf '%s\n' "$1" "$2" | sort -C -V; }
exists() { compgen -G "$1" >/dev/null; }

# need_package PACKAGE PROBE...: a Debian package, unless the probe succeeds.
need_package() { "${@:2}" >/dev/null 2>&1 || packages+=("$1"); }

# add_tool DESCRIPTION INSTALLER: something that a function installs, after the packages.
add_tool() {
  descriptions+=("$1")
  installers+=("$2")
}

# need_tool DESCRIPTION INSTALLER PROBE...: the same, unless the probe succeeds.
need_tool() { "${@:3}" >/dev/null 2>&1 || add_tool "$1" "$2"; }

install_missing() {
  local installer
  ((${#packages[@]} + ${#installers[@]} > 0)) || return 0
  if ((${#packages[@]} > 0)) && ! is_debian; then
    die "install these first (the names are Debian's; postgres is version 15 to 18 with its server headers): ${packages[*]}"
  fi

  step "Installing what is missing"
  if ((${#packages[@]} > 0)); then echo "  - with apt, as root, starting no service: ${packages[*]}"; fi
  if ((${#installers[@]} > 0)); then printf '  - %s\n' "${descriptions[@]}"; fi
  echo

  if ((${#packages[@]} > 0)); then as_root scripts/lib/apt-install "${packages[@]}"; fi
  for installer in ${installers[@]+"${installers[@]}"}; do "$installer"; done
  hash -r
  packages=() installers=() descriptions=()
}

need_build_tools() {
  have cargo || die "cargo is not on PATH: install Rust from https://rustup.rs, and run this without sudo"
  rust_version=$(manifest_value rust-version)
  # Any cargo-pgrx of the same minor version will do.
  pgrx_version=$(manifest_value pgrx | cut -d . -f 1,2)
  at_least "$rust_version" "$(rustc --version | cut -d ' ' -f 2)" ||
    die "easy_ping needs Rust $rust_version or later, and this is $(rustc --version): run 'rustup update'"

  need_package build-essential eval 'have cc && have make'
  need_package clang have clang
  need_package libclang-dev has_libclang
  need_tool "rustfmt, with rustup" install_rustfmt cargo fmt --version
  need_tool "cargo-pgrx $pgrx_version, in ${tools:?} (about two minutes)" install_pgrx has_pgrx
}

has_libclang() {
  [[ $OSTYPE == darwin* || ${LIBCLANG_PATH:-} ]] || exists '/usr/lib/llvm*/lib*/libclang.so' || exists '/usr/lib*/libclang.so'
}
has_pgrx() { [[ $(cargo-pgrx pgrx --version 2>/dev/null) == *" $pgrx_version."* ]]; }
install_rustfmt() { rustup component add rustfmt; }
install_clippy() { rustup component add clippy; }

# As a dependency, since cargo install insists on the published lock file, whose versions a mirror may lack.
# Cargo warns that it has no library, and builds its program all the same.
install_pgrx() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  cargo init --quiet --lib --name scratch --vcs none
  cargo add --quiet "cargo-pgrx@~$pgrx_version"
  CARGO_PROFILE_DEV_DEBUG=false cargo build --package cargo-pgrx --target-dir target
  mkdir -p "$tools/bin"
  mv target/debug/cargo-pgrx "$tools/bin"
)

need_postgres() {
  local found
  found=$(list_postgres | sed -n 1p)
  if [[ $found ]]; then
    need_package "postgresql-server-dev-$(pg_major "$found")" has_headers "$found"
  else
    packages+=(postgres)
  fi
}

need_node() {
  if ! at_least 26 "$(node -p process.versions.node 2>/dev/null)" || ! have npm; then
    need_package curl have curl
    need_package ca-certificates eval '! is_debian || [[ -f /etc/ssl/certs/ca-certificates.crt ]]'
    add_tool "Node.js 26 from nodejs.org, in $tools" install_node
  fi
  need_tool "the npm packages of package-lock.json, in node_modules" install_npm_packages \
    test node_modules/.package-lock.json -nt package-lock.json
}

install_node() {
  local releases=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}/latest-v26.x platform checksum
  platform=$(platform | sed 's/x86_64/x64/; s/aarch64/arm64/')
  checksum=$(curl -fsSL "$releases/SHASUMS256.txt" | grep -- "-$platform.tar.gz$") ||
    die "could not download Node.js: install version 26 or later, with npm"
  rm -rf "$tools/node"
  mkdir -p "$tools/node"
  (
    cd "$tools" || exit
    curl -fL -# -O "$releases/${checksum##* }"
    if have sha256sum; then sha256sum -c; else shasum -a 256 -c; fi <<<"$checksum"
    tar -C node --strip-components 1 -xzf "${checksum##* }"
    rm "${checksum##* }"
  )
}

install_npm_packages() { npm ci --no-audit --no-fund --loglevel error; }

need_test_tools() {
  need_package shellcheck have shellcheck
  need_package pgbouncer have pgbouncer
  need_package nginx have nginx
  need_package openssl have openssl
  need_package procps have ps
  need_package git have git
  need_package python3-psycopg /usr/bin/python3 -c 'import psycopg'
  need_tool "clippy, with rustup" install_clippy cargo clippy --version
  if is_ubuntu; then
    need_tool "Playwright's Chromium and its libraries, as Ubuntu has only a snap" install_chromium have chromium
  else
    need_package chromium have chromium
  fi
}

install_chromium() {
  npx playwright-core install --with-deps --no-shell chromium
  mkdir -p "$tools/bin"
  ln -sf "$(node -p 'require("playwright-core").chromium.executablePath()')" "$tools/bin/chromium"
}
