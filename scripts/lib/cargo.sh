# shellcheck shell=bash
# Building for the Postgres that use_postgres chose. A profile is cargo's: dev or release.

# Builds the extension, and leaves its files in a directory in the layout that packaging/install takes.
stage_extension() {
  local profile=$1 stage=$2
  step "Building the extension for $("${pg_config:?}" --version)"
  rm -rf "$stage"
  mkdir -p "$stage"/{lib,extension}
  cargo-pgrx pgrx package --profile "$profile" --pg-config "${PGRX_PG_CONFIG_PATH:?}" --out-dir "$stage/tree" \
    --no-default-features --features "${pg_feature:?}" >/dev/null
  find "$stage/tree" -type f \( -name '*.so' -o -name '*.dylib' \) -exec mv {} "$stage/lib" \;
  find "$stage/tree" -type f -exec mv {} "$stage/extension" \;
  rm -r "$stage/tree"
  echo "${pg_feature#pg}" >"$stage/PG_VERSION"
  cp packaging/install "$stage"
}

# Builds the gateway, and prints the path of its binary.
build_gateway() {
  local profile=$1
  step "Building the gateway"
  cargo build --profile "$profile" --package easy-ping-gateway || return
  echo "$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/${profile/dev/debug}/easy-ping-gateway"
}

tarball_name() { echo "easy_ping-$(manifest_value version)-$pg_feature-$(platform)"; }
