package dev.dbops.e2e.bench;

/** What a careful person scripts for a switchover behind PgBouncer. Its arguments are the namespace, the primary and the candidate. */
final class Runbook {
    static final String SWITCH_OVER = """
            k() { kubectl -n $0 "$@"; }
            poolers=$(k get pods -l app=pgbouncer -o name)
            each() { for pod in $poolers; do k exec $pod -- sh -ec "$1" & done; wait; }
            console='psql -qAt -h /tmp -p 6432 -U pgbouncer -c'
            k exec $1 -- psql -h /tmp -U postgres -qc checkpoint
            each "$console PAUSE"
            k exec $1 -- patronictl -c /settings/patroni.yaml switchover --force --leader $1 --candidate $2
            each "until PGPASSWORD=lab-only-password psql 'host=pg-primary user=postgres target_session_attrs=primary connect_timeout=2' -c ''
              do sleep 0.1; done; $console RESUME"
            """;

    private Runbook() {}
}
