# shellcheck shell=sh
# Prints the version of each PostgreSQL in the image, and that of its C library.
for program in "$(command -v postgres)" /usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres /opt/bitnami/postgresql/bin/postgres; do
  [ ! -x "$program" ] || "$program" --version
done
library=$(getconf GNU_LIBC_VERSION 2>/dev/null) || library=$(ldd --version 2>&1 | sed -n 's/^musl.*/musl/p')
echo "libc ${library:-unknown}"
