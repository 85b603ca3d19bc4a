package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Window;
import dev.dbops.kubernetes.Pods;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Takes the primary away, and keeps the database from promoting another member by itself. PostgreSQL is killed under a paused Patroni. The
 * others hang, or lose their pods to ones that cannot start. */
final class Outage {
    /** The primary, and as many others as it takes to leave no majority. */
    final List<String> victims = new ArrayList<>();

    final Window window;

    private final Judge judge;
    private final Subject subject;
    private final List<String> replicas;

    Outage(Judge judge, boolean hangs) {
        this.judge = judge;
        this.subject = judge.subject();
        String primary = judge.awaitHealthy();
        this.replicas = judge.othersThan(primary);
        victims.add(primary);
        if (subject.patroni()) {
            pause(true);
        } else if (subject == Subject.CACHE) {
            setQuorum(3);
        } else {
            victims.add(0, replicas.get(0));
        }
        Instant from = Instant.now();
        victims.forEach(victim -> judge.exec(victim, takeAwayScript()).expect(0));
        this.window = new Window(from, Instant.now());
        if (!subject.patroni()) {
            victims.forEach(hangs ? this::leaveHanging : this::remove);
        }
    }

    private void leaveHanging(String victim) {
        judge.lab().kubectl("annotate", "pod", victim, Pods.HUNG + "=true");
        if (subject == Subject.CACHE) {
            judge.ask(replicas, "redis-cli client kill type master"); // they would take a minute to notice
        }
    }

    /** It is frozen already, so it hands nothing over. */
    private void remove(String victim) {
        new Gates(judge.lab()).shut(victim);
        judge.lab().kubectl("delete", "pod", victim, "--grace-period=1");
    }

    private void setQuorum(int sentinels) {
        judge.ask(replicas, "redis-cli -p 26379 sentinel set cache quorum " + sentinels);
    }

    /** Redis saves first, as it does for a {@link Blow}. */
    private String takeAwayScript() {
        return switch (subject.database) {
            case POSTGRES -> "pkill -KILL -x postgres";
            case REDIS -> "redis-cli save | grep -qx OK && pkill -STOP -x 'redis-server|redis-sentinel'";
            default -> "kill -STOP $(" + subject.database.processScript() + ")";
        };
    }

    /** Brings back whatever has not been fenced, in the role that it had. */
    void wake() {
        judge.ask(
                victims,
                subject.patroni()
                        ? "pg_ctl -D /data/pgdata -t 15 -l /tmp/woken.log start"
                        : "pkill -CONT -x 'redis-server|redis-sentinel|mongod|mysqld'");
    }

    void end() {
        wake();
        if (subject.patroni()) {
            pause(false);
        } else {
            new Gates(judge.lab()).open();
            if (subject == Subject.CACHE) {
                setQuorum(2);
            }
            judge.lab().kubectl("annotate", "pods", "-l", "app.kubernetes.io/instance", Pods.HUNG + "-");
        }
    }

    private void pause(boolean paused) {
        Shell.eventually(() -> judge.exec(
                        replicas.get(0), "curl -fsS -X PATCH -d '{\"pause\": " + paused + "}' localhost:8008/config")
                .expect(0));
        Shell.eventually(() -> {
            Shell.pause(Duration.ofSeconds(1));
            assertThat(judge.ask(
                                    Pods.names(judge.membersOf(subject.cluster)),
                                    "curl -s localhost:8008/patroni | jq '.pause == true'")
                            .values())
                    .containsOnly(String.valueOf(paused));
        });
    }
}
