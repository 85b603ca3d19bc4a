# shellcheck shell=sh disable=SC2154
# Prints PgBouncer's version, databases, and the settings that matter for a pause or a restart. Each line starts with its type.
printf 'way\t%s\npid\t%s\nmode\t%s\ndns\t%s\n' "$way" "$pid" "$(setting pool_mode session)" "$(setting dns_max_ttl 15)"
! closing || printf 'closing\t\n'
{ "/proc/$pid/exe" --version || pgbouncer --version; } 2>/dev/null | awk 'NR == 1 { print "version\t" $NF }'

# Prefer the admin console, since pgbouncer.ini may have changes that are not loaded. Only the file shows the fallback database, "*".
[ "$way" != console ] || show DATABASES name host port pool_mode | sed "/^pgbouncer$tab/d; s/^/database$tab/"
printf '%s\n' "$settings" | awk -F '\t' -v way="$way" '
  function option(name, otherwise,   value) {
    if (!match(" " $3, "[ ]" name " *= *[^ ]+")) return otherwise
    value = substr(" " $3, RSTART, RLENGTH)
    sub(/^[^=]*= */, "", value); gsub(/\047/, "", value)
    return value
  }
  $1 == "databases" && option("min_pool_size", 0) + 0 > 0 { print "minimum\t" $2 }
  $1 == "databases" && (way != "console" || $2 == "*") {
    print "database\t" $2 "\t" option("host", "") "\t" option("port", 5432) "\t" option("pool_mode", "")
  }'
