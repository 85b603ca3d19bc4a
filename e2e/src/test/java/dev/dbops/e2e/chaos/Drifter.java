package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.MySqlWitness;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Brings one drift about, and takes it away again. */
final class Drifter {
    private static final Duration LATE = Duration.ofSeconds(25);
    private static final String ARGO = "argocd.argoproj.io/tracking-id";

    private final Judge judge;
    private final Lab lab;
    private final Gates gates;
    private final Drift drift;
    private final String primary;
    private final String replica;
    private CompletableFuture<Void> meanwhile = CompletableFuture.completedFuture(null);

    Drifter(Judge judge, Drift drift) {
        this.judge = judge;
        this.lab = judge.lab();
        this.gates = new Gates(lab);
        this.drift = drift;
        this.primary = judge.awaitHealthy();
        this.replica = judge.uids().keySet().stream()
                .filter(pod -> !pod.equals(primary))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** A sync goes on until the operation has ended. */
    void begin(BooleanSupplier ended) {
        switch (drift) {
            case RUN_TIME_SETTING -> judge.ask("redis-cli config set appendonly no");
            case UNLOGGED_ROWS -> sql("create unlogged table carts as select 1 id");
            case FILE_NOT_LOADED -> deploy(true);
            case MEMBER_DOWN -> {
                gates.shut(replica);
                lab.kubectl("delete", "pod", replica);
            }
            case ERRANT_MEMBER ->
                judge.exec(
                                replica,
                                MySqlWitness.command(
                                        "STOP GROUP_REPLICATION; SET GLOBAL super_read_only = OFF; DROP DATABASE ledger; SET GLOBAL super_read_only = ON"))
                        .expect(0);
            case LATE_START -> gates.shut(judge.subject() == Subject.PG ? judge.subject().cluster + "-0" : primary);
            case SYNC -> {
                lab.kubectl("annotate", "statefulset", judge.subject().cluster, ARGO + "=chaos");
                meanwhile = CompletableFuture.runAsync(() -> sync(ended), work -> new Thread(work).start());
            }
            case NONE -> throw new IllegalStateException("there is no drift");
        }
        Shell.pause(Attribution.LAG); // so that some writes have been made since
    }

    /** Once the start has been asked for. */
    void starting() {
        if (drift == Drift.LATE_START) {
            Shell.pause(LATE);
        }
        gates.open();
    }

    /** What an operation that succeeded must have kept, beside the ledger's writes. */
    void mustHold() {
        if (drift == Drift.UNLOGGED_ROWS) {
            assertThat(sql("select count(*) from carts"))
                    .as("the rows of an unlogged table")
                    .isEqualTo("1");
        } else if (drift == Drift.SYNC) {
            assertThat(lab.audit.writes())
                    .as("dbops' evictions")
                    .filteredOn(write -> write.contains("eviction"))
                    .hasSizeGreaterThanOrEqualTo(judge.replicas());
        }
    }

    /** As a person would. Returns the member that only a rebuild can mend, if there is one. */
    Optional<String> mend() {
        gates.open();
        meanwhile.join();
        switch (drift) {
            case RUN_TIME_SETTING -> judge.ask("redis-cli config set appendonly yes");
            case UNLOGGED_ROWS -> sql("drop table carts");
            case FILE_NOT_LOADED -> deploy(false);
            case SYNC -> lab.kubectl("annotate", "statefulset", judge.subject().cluster, ARGO + "-");
            default -> {}
        }
        return Optional.of(replica).filter(member -> drift == Drift.ERRANT_MEMBER);
    }

    /** Returns once every pod has the file. A change to a pod has the kubelet refresh its files at once. */
    private void deploy(boolean changed) {
        String file =
                switch (judge.subject()) {
                    case PG -> "postgresql.conf";
                    case CACHE -> "redis.conf";
                    default -> "my.cnf";
                };
        String line =
                switch (judge.subject()) {
                    case PG -> "default_transaction_read_only = on\n";
                    case CACHE -> "appendonly yes\n";
                    default -> "transaction_read_only = ON\n";
                };
        String wanted = Lab.API
                .configMaps()
                .inNamespace(lab.namespace)
                .withName(judge.subject().cluster + "-settings")
                .edit(map -> {
                    map.getData().compute(file, (name, text) -> changed ? text + line : text.replace(line, ""));
                    return map;
                })
                .getData()
                .get(file)
                .strip();
        Shell.eventually(() -> {
            lab.kubectl(
                    "annotate",
                    "pods",
                    "-l",
                    "app.kubernetes.io/instance",
                    "--overwrite",
                    "chaos/touched=" + Instant.now());
            assertThat(judge.ask("cat /settings/" + file).values()).allMatch(wanted::equals);
        });
    }

    private void sync(BooleanSupplier ended) {
        while (!ended.getAsBoolean()) {
            if (judge.spec().at("/updateStrategy/type").asText().equals("OnDelete")) {
                lab.kubectl(
                        "patch",
                        "statefulset",
                        judge.subject().cluster,
                        "--field-manager=" + Revert.WRITER,
                        "--patch={\"spec\": {\"updateStrategy\": {\"type\": \"RollingUpdate\"}}}");
                return;
            }
            Shell.pause(Duration.ofMillis(300));
        }
    }

    private String sql(String statement) {
        return judge.sql(judge.primary().orElseThrow(), statement);
    }
}
