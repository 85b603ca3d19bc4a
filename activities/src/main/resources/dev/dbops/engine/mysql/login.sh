# Defines the function "sql", which runs the statements on its stdin as root on this container's MySQL server.
client=$(command -v mysql || command -v mariadb) || exit 127
grep -qsxE 'mysqld|mariadbd' /proc/[0-9]*/comm || exit 126
socket=$(sed -n 's|.* /|/|p' /proc/net/unix | grep -v mysqlx | grep -i -e mysql -e maria | head -n 1)
# A replica of Bitnami's charts has only its primary's root password, which replication has made its own.
for name in MYSQL MARIADB MYSQL_MASTER MARIADB_MASTER; do
  eval "password=\${${name}_ROOT_PASSWORD:-} file=\${${name}_ROOT_PASSWORD_FILE:-/dev/null}"
  password=${password:-$(cat "${file?}")}
  [ -z "$password" ] || break
done

# Override the session defaults, such as waiting a year for a lock. MySQL and MariaDB each skip the other's versioned comment.
session="SET SESSION sql_mode = '', autocommit = ON, sql_select_limit = 18446744073709551615, sql_big_selects = ON,
  lock_wait_timeout = 10, innodb_lock_wait_timeout = 10 /*!50708 , max_execution_time = 20000 */ /*M!100101 , max_statement_time = 20 */"

# If we have a password, ignore option files, which would override it. Otherwise let the mysql client look for a password in them.
own=${password:+${socket:+--no-defaults}}

# The default database is information_schema, where nobody can create a function, so our SQL never calls a user's stored function.
sql() {
  MYSQL_PWD=$password "$client" ${own:+"$own"} --user=root --host=localhost ${socket:+"--socket=$socket"} \
    --database=information_schema --init-command="$session" --default-character-set=utf8mb4 --local-infile=0 \
    --connect-timeout=5 --batch --raw --skip-column-names --binary-mode "$@"
}
