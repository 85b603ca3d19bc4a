# Finds credentials for Redis and Sentinel in this container, and is prepended to the other scripts. The caller sets $places (paths to
# search for configuration files), and $password, $cert, $key and $ca from the pod template.
# Passwords reach redis-cli through its environment, and are never printed.

cli=$(command -v redis-cli || command -v valkey-cli || command -v keydb-cli) || { echo 'dbops: the container has no redis-cli'; exit 1; }
patience=$(command -v timeout) && patience="$patience 5"
given_password=$password own_password=${REDISCLI_AUTH:-}
unset REDISCLI_AUTH VALKEYCLI_AUTH

configured=$(
  for place in ${places?} /etc/redis /usr/local/etc/redis /opt/bitnami/*/etc; do
    for file in "$place" "$place"/*.conf "$place"/*/*.conf; do
      case $file in *.conf) [ -f "$file" ] && cat "$file" && echo ;; esac
    done
  done 2>/dev/null | sed -nE '
    s/^[[:space:]]*sentinel[[:space:]]+auth-(pass|user)[[:space:]]+[^[:space:]]+/master\1/
    /^[[:space:]]*(requirepass|master(auth|pass|user)|primary(auth|user)|tls-[a-z-]+-file)[[:space:]]/!d
    s/^[[:space:]]*([a-z-]+)[[:space:]]+/\1 /
    s/[[:space:]]+$//
    /^[a-z-]+ ".*"$/ { s/ "(.*)"$/ \1/; s/\\(["\\])/\1/g; }
    s/^([a-z-]+) '\''(.*)'\''$/\1 \2/
    p')

setting() { [ -z "$configured" ] || printf '%s\n' "$configured" | sed -nE "s/^($1) //p"; }

first_file() {
  for file; do [ -f "$file" ] && echo "$file" && return; done
}

passwords() {
  printf '%s\n' "$given_password" "$own_password"
  setting requirepass
  for name in $(env | sed -nE 's/^(([A-Za-z_][A-Za-z0-9_]*)?(PASS|PASSWORD|AUTH)(_FILE)?)=.*/\1/p'); do
    eval "value=\${$name:-}"
    case $name in *_FILE) value=$(cat "$value" 2>/dev/null) ;; esac
    printf '%s\n' "$value"
  done
  setting 'master(auth|pass)|primaryauth'
}

# shellcheck disable=SC2046 # word splitting is intended: several configuration files may each name a certificate
cert=$(first_file $(setting tls-client-cert-file) "$cert" $(setting tls-cert-file) "${REDIS_TLS_CERT_FILE:-}" "${REDIS_SENTINEL_TLS_CERT_FILE:-}" "${VALKEY_TLS_CERT_FILE:-}")
secure=
# shellcheck disable=SC2046 # word splitting is intended: several configuration files may each name a key or CA
if [ -n "$cert" ]; then
  key=$(first_file $(setting tls-client-key-file) "$key" $(setting tls-key-file) "${REDIS_TLS_KEY_FILE:-}" "${REDIS_SENTINEL_TLS_KEY_FILE:-}" "${VALKEY_TLS_KEY_FILE:-}")
  ca=$(first_file "$ca" $(setting tls-ca-cert-file) "${REDIS_TLS_CA_FILE:-}" "${REDIS_SENTINEL_TLS_CA_FILE:-}" "${VALKEY_TLS_CA_FILE:-}")
  secure="--tls --cert $cert --key ${key:-$cert} ${ca:+--cacert $ca}"
fi

# call HOST PORT ARGUMENT...: runs redis-cli with the current values of $tls, $user and $password.
call() (
  host=$1 port=$2
  shift 2
  [ -z "$password" ] || export REDISCLI_AUTH="$password"
  # shellcheck disable=SC2086 # $tls holds several options, or none
  exec $patience "$cli" $tls ${user:+--user "$user"} -h "$host" -p "$port" "$@" 2>/dev/null
)

# Returns 0 if logged in, 1 if the credentials were rejected, 2 for no valid reply, and 3 if other credentials would not help.
try_login() {
  said=$(call "$1" "$2" ROLE)
  case $said in
    master* | slave* | sentinel*) return 0 ;;
    NOAUTH* | NOPERM* | WRONGPASS*) return 1 ;;
    BUSY* | LOADING* | DENIED*) trouble="port $2 answers: ${said%%.*}" && return 3 ;;
    *) return 2 ;;
  esac
}

# login HOST PORT: tries the known credentials, and leaves the working ones in $tls, $user and $password. On failure, $trouble says why.
login() {
  tls=$secure user='' password='' trouble="nothing answers on port $2"
  try_login "$@"
  case $?$tls in 0*) return 0 ;; 2 | 3*) return 1 ;; 2?*) tls= && try_login "$@" && return 0 || [ $? = 1 ] || return 1 ;; esac
  known=$(passwords)
  for user in '' ${REDIS_USERNAME:-} ${REDIS_USER:-} $(setting 'masteruser|primaryuser'); do
    while IFS= read -r password; do
      [ -n "$password" ] || continue
      try_login "$@"
      case $? in 0) return 0 ;; 3) return 1 ;; esac
    done <<END
$known
END
  done
  # shellcheck disable=SC2034 # $trouble is printed by the script that is appended to this one
  trouble="port $2 accepts no password that the container's variables or configuration files hold"
  return 1
}
