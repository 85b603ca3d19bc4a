# Defines sql, which runs its standard input as root on the server in this container, with the password that it has.
client=$(command -v mysql || command -v mariadb) || exit 127
grep -qsxE 'mysqld|mariadbd' /proc/[0-9]*/comm || exit 126
socket=$(sed -n 's|.* /|/|p' /proc/net/unix | grep -v mysqlx | grep -i -e mysql -e maria | head -n 1)
password=${MYSQL_ROOT_PASSWORD:-${MARIADB_ROOT_PASSWORD:-$(cat "${MYSQL_ROOT_PASSWORD_FILE:-${MARIADB_ROOT_PASSWORD_FILE:-/dev/null}}")}}

# An option file would override the password, and is otherwise where the client finds one.
own=${password:+${socket:+--no-defaults}}
sql() {
  MYSQL_PWD=$password "$client" ${own:+"$own"} --user=root --host=localhost ${socket:+"--socket=$socket"} \
    --connect-timeout=5 --batch --raw --skip-column-names --binary-mode "$@"
}
