# Points etcdctl at the etcd in this container, with the certificates and the password that the container has.

process=/proc/self
for folder in /proc/[0-9]*; do
  read -r name 2>/dev/null <"$folder/comm" && [ "$name" = etcd ] && process=$folder && break
done
arguments=$(tr '\0' '\n' <"$process/cmdline")
environment=$(tr '\0' '\n' <"$process/environ")

# started_with FLAG VARIABLE: prints the value of FLAG on the running etcd's command line, or else of VARIABLE in its environment.
started_with() {
  {
    printf '%s\n' "$arguments" | sed -n -e "s/^--*$1=//p" -e "/^--*$1\$/{n;p;}"
    printf '%s\n' "$environment" | sed -n "s/^$2=//p"
  } | head -n 1
}

# With a configuration file, etcd ignores its flags and variables.
file=$(started_with config-file ETCD_CONFIG_FILE)
case $file in '' | /*) ;; *) file=$process/cwd/$file ;; esac
setting() {
  [ -n "$file" ] || { started_with "$@" && return; }
  # Skip peer-transport-security, which has a cert-file and a key-file too.
  sed -n -e '/^peer-transport-security:/,/^[a-z]/{/^ /d;}' -e 's/ #.*//' -e "s/^ *$1: *//p" "$file" |
    tr -d "\"' \r" | head -n 1
}

url=$(setting listen-client-urls ETCD_LISTEN_CLIENT_URLS)
url=${url%%,*}
case $url in
  '') url=http://127.0.0.1:2379 ;;
  *//0.0.0.0:* | *//\[::\]:*) url=${url%%//*}//127.0.0.1:${url##*:} ;;
esac
export ETCDCTL_API=3 ETCDCTL_ENDPOINTS="$url"

case $url in https:*)
  # Skipping TLS verification is safe inside the pod. Without a client certificate, etcdctl needs both variables to skip it.
  export ETCDCTL_INSECURE_SKIP_TLS_VERIFY=true ETCDCTL_INSECURE_TRANSPORT=false
  if [ -z "${ETCDCTL_CERT:-}" ]; then
    cert=$(setting cert-file ETCD_CERT_FILE)
    key=$(setting key-file ETCD_KEY_FILE)
    [ -z "$cert" ] || export ETCDCTL_CERT="$cert" ETCDCTL_KEY="$key"
  fi ;;
esac

if [ -z "${ETCDCTL_USER:-}" ]; then
  password=${ETCD_ROOT_PASSWORD:-${ROOT_PASSWORD:-$(cat "${ETCD_ROOT_PASSWORD_FILE:-/dev/null}")}}
  [ -z "$password" ] || export ETCDCTL_USER=root ETCDCTL_PASSWORD="$password"
fi

# by_flags ARGUMENT...: runs etcdctl with flags instead of variables. Before 3.4.21 and 3.5.5, move-leader reads its settings
# twice, and reports each variable as a conflict the second time. It also prompts for the password twice.
by_flags() {
  user=${ETCDCTL_USER:-} password=${ETCDCTL_PASSWORD:-}
  [ -n "$password" ] || case $user in *:*) password=${user#*:} user=${user%%:*} ;; esac
  [ -z "$user" ] || set -- --user="$user" "$@"
  [ -z "${ETCDCTL_CERT:-}" ] || set -- --cert="$ETCDCTL_CERT" --key="${ETCDCTL_KEY:-}" "$@"
  case $url in https:*) set -- --insecure-skip-tls-verify --insecure-transport=false "$@" ;; esac
  printf '%s\n' "$password" "$password" | env -i PATH="$PATH" ETCDCTL_API=3 etcdctl --endpoints="$url" "$@"
}
