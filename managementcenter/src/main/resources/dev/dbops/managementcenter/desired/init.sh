# Runs in the Management Center container before the server starts. The script is the same for every resource: user input
# arrives in variables and files, and is never evaluated. $notes, on the volume, records what has been configured.
set -eu
data=${DBOPS_DATA:-/data} config=${DBOPS_CONFIG:-/config}
notes=$data/.dbops

fail() { # The message becomes the resource's status, so it quotes no output.
  echo "$1" >&2
  echo "$1" >"${DBOPS_TERMINATION_LOG:-/dev/termination-log}"
  exit 1
}

saved_login() { cat "$notes/login" 2>/dev/null || true; }

set_up_ldap() {
  set --
  [ "$DBOPS_LDAP_NESTED_GROUPS" = false ] || set -- --nested-group-search
  ./bin/hz-mc conf ldap configure -H "$data" --url="$DBOPS_LDAP_URL" "@$config/ldap.args" \
    --user-dn="$DBOPS_LDAP_USER_DN" --group-dn="$DBOPS_LDAP_GROUP_DN" \
    --user-search-filter="$DBOPS_LDAP_USER_FILTER" --group-search-filter="$DBOPS_LDAP_GROUP_FILTER" \
    --admin-groups="$DBOPS_LDAP_ADMIN_GROUPS" --read-write-groups="$DBOPS_LDAP_USER_GROUPS" \
    --read-only-groups="$DBOPS_LDAP_READ_ONLY_GROUPS" --metrics-only-groups="$DBOPS_LDAP_METRICS_GROUPS" "$@"
}

# Succeeds if a login provider other than Dev Mode is active. Older images lack `security get`, which counts as no provider.
has_login() {
  case $(saved_login) in '' | none) ;; *) return 0 ;; esac
  case $(./bin/hz-mc conf security get -H "$data" 2>/dev/null | tr -d ' \n') in
    *'"currentProvider":"DevMode"'*) return 1 ;;
    *'"currentProvider":"'*) return 0 ;;
    *) return 1 ;;
  esac
}

mkdir -p "$notes/clusters" || fail "cannot write to $data"

# `cluster add` does not update an existing cluster, so a changed one is removed first.
for note in "$notes"/clusters/*; do
  [ -f "$note" ] || continue
  name=${note##*/}
  if [ "$(cat "$note")" != "$(cat "$config/$name.yaml" 2>/dev/null)" ]; then
    ./bin/mc-conf.sh cluster remove -H "$data" "-cn=$name" ||
      echo "cluster $name was not removed; someone may have removed it already" >&2
    rm "$note"
  fi
done
for name in ${DBOPS_CLUSTERS:-}; do
  cat "$config/$name.yaml" >"$notes/clusters/$name"
  ./bin/mc-conf.sh cluster add --lenient=true -H "$data" --client-config "$config/$name.yaml" ||
    fail "adding the cluster $name failed; see the pod's log"
done

if [ "$(saved_login)" != "${DBOPS_LOGIN:-}" ]; then
  case ${DBOPS_LOGIN_STEP:-} in
    set-up | remove)
      rm -f "$notes/login" "$notes/admin" # the reset deletes every local user
      ./bin/hz-mc conf security reset -H "$data" || fail "resetting the login provider failed; see the pod's log"
      [ "$DBOPS_LOGIN_STEP" = remove ] || set_up_ldap || fail "setting up LDAP failed; see the pod's log"
      echo "$DBOPS_LOGIN" >"$notes/login"
      ;;
    check) # With no login provider, the first visitor could make themselves administrator.
      fail "the volume has lost its LDAP settings; delete the StatefulSet to set them up again"
      ;;
  esac
fi

# Management Center starts listening after this script, so it is never reachable without an administrator. --lenient keeps
# an existing user. The password is reset only when the Secret changes, so a password changed in the UI is kept.
if [ -n "${DBOPS_ADMIN:-}" ]; then
  if ./bin/hz-mc conf user create --lenient=true -H "$data" -r=admin "@$config/admin.args"; then
    if [ -f "$notes/admin" ] && [ "$(cat "$notes/admin")" != "$DBOPS_ADMIN" ]; then
      ./bin/hz-mc conf user update-password -H "$data" "@$config/admin.args" ||
        fail "changing the administrator's password failed; see the pod's log for the rule that it breaks"
    fi
    echo "$DBOPS_ADMIN" >"$notes/admin"
  elif has_login; then
    echo "no administrator was created; the volume's own login provider stays" >&2
  else
    fail "creating the administrator failed; see the pod's log. To keep a login provider that was chosen in the UI, annotate the resource dbops.dev/administrator=none"
  fi
fi
