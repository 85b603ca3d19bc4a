package dev.dbops.e2e.conformance;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.describe.Description;
import dev.dbops.e2e.AuditLog;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Witness.Standing;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A subject that runs in a namespace of its own: what Kubernetes and the database say of it, and dbops aimed at it. */
public final class Deployed implements AutoCloseable {
    public final Lab lab;

    private final Subject subject;

    /** Does not wait for the database. */
    public Deployed(Subject subject, Lab lab, Optional<String> storageClass) {
        this.subject = subject;
        this.lab = lab;
        lab.ledger.addFlags(subject.client().flags().toArray(String[]::new));
        boolean deployed = false;
        try {
            subject.deployer().deploy(lab, storageClass);
            deployed = true;
        } finally {
            if (!deployed) {
                lab.close();
            }
        }
    }

    public StatefulSet statefulSet() {
        StatefulSet found = Lab.API
                .apps()
                .statefulSets()
                .inNamespace(lab.namespace)
                .withName(subject.names().statefulSet())
                .get();
        assertThat(found)
                .as("the StatefulSet %s", subject.names().statefulSet())
                .isNotNull();
        return found;
    }

    public DesiredState desired() {
        return subject.deployer().desiredState(lab).orElse(new DesiredState.OfStatefulSet(this::statefulSet));
    }

    /** By ordinal. */
    public List<Member> members() {
        return Lab.API.pods().inNamespace(lab.namespace).list().getItems().stream()
                .filter(pod -> Pods.name(pod).matches(subject.names().statefulSet() + "-\\d"))
                .map(pod -> new Member(lab, pod, subject.names().container()))
                .sorted(Comparator.comparing(Member::name))
                .toList();
    }

    public Map<String, String> uids() {
        return members().stream()
                .collect(
                        toMap(Member::name, member -> member.pod().getMetadata().getUid()));
    }

    /** Asserts that every member is there and Ready, one leading and the rest following, and returns that one. */
    public Member primaryOfWhole() {
        List<Member> members = members();
        assertThat(members)
                .as("the members")
                .hasSize(desired().replicas())
                .allSatisfy(member -> assertThat(Pods.ready(member.pod()))
                        .as("%s is Ready", member.name())
                        .isTrue());
        List<Standing> standings =
                members.stream().map(subject.witness()::standing).toList();
        assertThat(standings)
                .as("what the members say they are")
                .containsOnlyOnce(Standing.PRIMARY)
                .doesNotContain(Standing.ADRIFT);
        return members.get(standings.indexOf(Standing.PRIMARY));
    }

    /** Waits until the database and dbops both say that it is well. */
    public void awaitHealthy() {
        Shell.eventually(() -> {
            primaryOfWhole();
            assertThat(lab.describe(subject.names().cluster()).components())
                    .extracting(Description.ComponentView::problem)
                    .containsOnlyNulls();
        });
    }

    public Shell.Result dbops(String verb, String... flags) {
        return lab.inProcess(Stream.of(
                        List.of(verb, subject.names().cluster(), "-n", lab.namespace),
                        subject.deployer().flagsFor(verb),
                        List.of(flags))
                .flatMap(List::stream)
                .toList());
    }

    /** The database must be whole the moment that the work ends, and must have kept every write that it acknowledged. */
    public void losesNothing(String title, Runnable work) {
        JsonNode cost = lab.ledger.whileWriting(subject.client().kind(), 1, () -> {
            work.run();
            primaryOfWhole();
        });
        System.out.println("ledger " + subject.names().cluster() + " " + title + ": " + cost);
        assertThat(cost.path("acknowledged").asInt()).as("writes acknowledged").isPositive();
        assertThat(cost.path("lost").asInt(-1)).as("acknowledged writes lost").isZero();
    }

    /** Asserts a refusal in these words, with nothing written and no pod replaced. */
    public void isRefused(String words, String verb, String... flags) {
        Map<String, String> pods = uids();
        AuditLog audit = lab.audit.fromNow();

        assertThat(dbops(verb, flags).expect(2).err()).contains(words);

        // Free text is sealed before it is sent, so even a refused request may make the key.
        assertThat(audit.writes()).isSubsetOf("create secrets dbops-sealing-key");
        assertThat(uids()).isEqualTo(pods);
    }

    @Override
    public void close() {
        lab.close();
    }

    /** Each time to the next member in turn, which must then lead by its own word. */
    public void switchesOver(int times) {
        List<Member> members = members();
        int first = members.stream()
                .map(Member::name)
                .toList()
                .indexOf(primaryOfWhole().name());
        losesNothing(times + " switchovers", () -> {
            for (int i = 1; i <= times; i++) {
                Member next = members.get((first + i) % members.size());
                dbops("switchover", "--candidate", next.name()).expect(0);
                assertThat(subject.witness().standing(next)).isEqualTo(Standing.PRIMARY);
            }
        });
    }

    public List<Member> replicas() {
        String primary = primaryOfWhole().name();
        return members().stream()
                .filter(member -> !member.name().equals(primary))
                .toList();
    }

    /** Overwrites a replica's files, so that its next pod cannot start, and has it found and rebuilt. */
    public Member rebuildsRuined(String directory) {
        String name = replicas().get(0).name();
        replicas()
                .get(0)
                .sh(
                        "cd " + directory
                                + " && find . -type f ! -name '*.lock' -exec sh -c 'rm \"$1\"; head -c 4096 /dev/urandom >\"$1\"' sh {} ';'");
        lab.kubectl("delete", "pod", name, "--grace-period=1");
        Shell.eventually(() -> assertThat(members())
                .filteredOn(member -> member.name().equals(name))
                .singleElement()
                .satisfies(member -> assertThat(Pods.cannotStart(member.pod())).isPresent()));
        assertThat(lab.dbops("clusters", "--unhealthy").expect(1).out()).contains(name);
        losesNothing(
                "rebuild of a ruined member",
                () -> dbops("rebuild", "--member", name).expect(0));
        return members().stream()
                .filter(member -> member.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
