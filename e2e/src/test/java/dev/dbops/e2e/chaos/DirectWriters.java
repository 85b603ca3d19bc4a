package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.chaos.Attribution.Loss;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Keeps trying to write to every member of both sides of a migration: straight to each pod, as the superuser, and set to skip triggers. */
final class DirectWriters {
    private final Judge judge;
    private final List<String> sides;
    private final Set<String> addresses = new HashSet<>();

    /** An acknowledged write. */
    record Ack(Instant at, String side, String id) {
        Loss asLoss() {
            return new Loss(at, at, 1);
        }
    }

    DirectWriters(Judge judge, List<String> sides) {
        this.judge = judge;
        this.sides = sides;
        judge.sql(
                judge.awaitHealthy(),
                "create table direct (id uuid primary key default gen_random_uuid(), at timestamptz default clock_timestamp())");
        judge.lab().apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: client}
                spec: {terminationGracePeriodSeconds: 0, containers: [{name: client, image: "lab.local/databases:1"}]}
                """);
        judge.lab().kubectl("wait", "--for=condition=Ready", "pod/client", "--timeout=3m");
    }

    /** Starts a writer for each member that has none yet. */
    void reachAll() {
        for (String side : sides) {
            for (Pod pod : judge.membersOf(side)) {
                String address = pod.getStatus().getPodIP();
                if (address != null && addresses.add(address)) {
                    judge.exec("client", """
                            cd /tmp; export PGPASSWORD=%3$s PGOPTIONS='-c session_replication_role=replica'
                            (until [ -e stop ]; do
                              until [ -e stop ]; do
                                echo "insert into direct default values returning (extract(epoch from at) * 1000)::bigint, '%1$s', id;" || break; sleep 0.15
                              done | psql -XAtq -h %2$s -U postgres >>%2$s.acks
                              sleep 1
                            done) >/dev/null 2>&1 &
                            """.formatted(side, address, Table.PASSWORD))
                            .expect(0);
                }
            }
        }
    }

    /** Returns what was acknowledged, in order. */
    List<Ack> stop() {
        List<Ack> acks = judge.exec("client", "cd /tmp; : >stop; sleep 0.5; cat *.acks")
                .expect(0)
                .out()
                .lines()
                .map(line -> line.split("\\|", -1))
                .map(fields -> new Ack(Instant.ofEpochMilli(Long.parseLong(fields[0])), fields[1], fields[2]))
                .sorted(Comparator.comparing(Ack::at))
                .toList();
        assertThat(acks).as("the direct writes").isNotEmpty();
        return acks;
    }

    /** The sides that took writes, one for each unbroken stretch. Two writers at once show as many short stretches. */
    static List<String> stretches(List<Ack> acks) {
        return IntStream.range(0, acks.size())
                .filter(index -> index == 0
                        || !acks.get(index - 1).side().equals(acks.get(index).side()))
                .mapToObj(index -> acks.get(index).side())
                .toList();
    }
}
