package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.e2e.AuditLog;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.conformance.Subject.Operation;
import dev.dbops.e2e.conformance.Subject.Setting;
import dev.dbops.operation.Phase;
import io.fabric8.kubernetes.api.model.Container;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/**
 * What must hold of any database that dbops knows, however it was deployed. Each operation runs under the ledger, and is
 * judged by what Kubernetes and the database say. The tests share one deployment, and any of them can also run alone. A
 * subclass's own tests run on it too, before the one that replaces it.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 10, unit = TimeUnit.MINUTES)
public abstract class Conformance {
    protected Deployed database;

    private Subject subject;
    private GrowingStorage storage;

    /** Asked for once. It may abort, where something that it needs is absent. */
    protected abstract Subject subject();

    @BeforeAll
    void deploy() {
        subject = subject();
        Lab lab = new Lab();
        storage = new GrowingStorage(lab);
        database = new Deployed(subject, lab, Optional.of(storage.className()));
    }

    @BeforeEach
    void awaitHealthy() {
        database.awaitHealthy();
    }

    @AfterAll
    void delete() {
        if (database != null) {
            database.close();
        }
        if (storage != null) {
            storage.close();
        }
    }

    @Test
    @Order(1)
    void switchoverMovesThePrimaryAndReplacesNoPod() {
        Map<String, String> before = database.uids();
        String primary = database.primaryOfWhole().name();
        String candidate = before.keySet().stream()
                .filter(pod -> !pod.equals(primary))
                .max(String::compareTo)
                .orElse(primary);

        if (succeeds(Operation.SWITCHOVER, "switchover", "--candidate", candidate)) {
            assertThat(database.primaryOfWhole().name()).isEqualTo(candidate);
            assertThat(database.uids()).isEqualTo(before);
        }
    }

    @Test
    @Order(2)
    void restartReplacesEachMemberOnceWithThePrimaryLast() {
        replacesByRole(Operation.RESTART, "restart");
    }

    @Test
    @Order(3)
    void aDynamicSettingTakesEffectWithNoRestart() {
        Setting setting = subject.settings().dynamic();
        Map<String, String> before = database.uids();
        assertThat(inEffect(setting)).doesNotContain(setting.value());
        // Left to choose, dbops would restart a database that has no dynamic setting.
        String[] policy = subject.refusals().containsKey(Operation.RECONFIGURE_LIVE)
                ? new String[] {"--policy", "reload"}
                : new String[0];

        if (succeeds(Operation.RECONFIGURE_LIVE, "reconfigure", setFlags(setting, policy))) {
            assertThat(inEffect(setting)).containsOnly(setting.value());
            assertThat(database.uids()).isEqualTo(before);
        }
    }

    @Test
    @Order(4)
    void aStaticSettingTakesEffectByARestartThatUndoesNoOther() {
        Setting setting = subject.settings().needingRestart();
        Setting dynamic = subject.settings().dynamic();
        List<String> other = inEffect(dynamic);
        assertThat(inEffect(setting)).doesNotContain(setting.value());

        if (replacesByRole(Operation.RECONFIGURE_BY_RESTART, "reconfigure", setFlags(setting))) {
            assertThat(inEffect(setting)).containsOnly(setting.value());
            assertThat(inEffect(dynamic)).isEqualTo(dynamic.equals(setting) ? inEffect(setting) : other);
        }
    }

    @Test
    @Order(5)
    void resizeReachesEveryMember() {
        if (replacesByRole(Operation.RESIZE, "resize", "--memory", "333Mi")) {
            assertThat(database.members())
                    .extracting(member -> String.valueOf(
                            member.spec().getResources().getRequests().get("memory")))
                    .containsOnly("333Mi");
        }
    }

    @Test
    @Order(6)
    void upgradeReachesEveryContainerThatRanTheDatabasesImage() {
        String first = database.primaryOfWhole().spec().getImage();
        List<String> wanted = images().stream()
                .map(image -> image.equals(first) ? subject.secondImage() : image)
                .toList();
        assertThat(first).isNotEqualTo(subject.secondImage());

        if (replacesByRole(Operation.UPGRADE, "upgrade", "--image", subject.secondImage())) {
            assertThat(images()).isEqualTo(wanted);
        }
    }

    @Test
    @Order(7)
    void rolloutBringsInAnotherWritersTemplateAndWritesNoSpec() {
        if (database.desired().operated() && isRefused(Operation.ROLLOUT, "rollout")) {
            return;
        }
        Object strategy = database.desired().updateStrategy();
        patchSpec(Map.of("updateStrategy", Map.of("$patch", "replace", "type", "OnDelete")));
        try {
            patchSpec(Map.of("template", Map.of("metadata", Map.of("annotations", Map.of("deploy", "second")))));
            Long generation = database.statefulSet().getMetadata().getGeneration();

            if (replacesByRole(Operation.ROLLOUT, "rollout")) {
                assertThat(database.members())
                        .extracting(member ->
                                member.pod().getMetadata().getAnnotations().get("deploy"))
                        .containsOnly("second");
                assertThat(database.statefulSet().getMetadata().getGeneration()).isEqualTo(generation);
            }
        } finally {
            patchSpec(Map.of("updateStrategy", strategy));
        }
    }

    @Test
    @Order(8)
    void expandEndsOnlyOnceTheVolumesHaveGrown() {
        String size = "20Gi";
        if (isRefused(Operation.EXPAND, "expand", "--size", size)) {
            return;
        }
        Map<String, String> before = database.uids();
        List<String> claims =
                before.keySet().stream().map(database.desired()::claimOf).toList();

        database.losesNothing("expand", () -> {
            String id = database.dbops("expand", "--size", size, "--detach", "-o", "json")
                    .expect(0)
                    .json()
                    .path("id")
                    .asText();
            storage.awaitRequests(claims, size);
            assertThat(database.lab.status(id).phase()).isEqualTo(Phase.RUNNING);
            storage.grant(claims, size);
            database.lab.inProcess(List.of("watch", id)).expect(0);
        });

        assertThat(database.uids()).isEqualTo(before);
    }

    @Test
    @Order(9)
    void stopThenStartBringsEveryMemberBack() {
        if (isRefused(Operation.STOP, "stop")) {
            return;
        }
        Object before = database.desired().spec();

        database.losesNothing("stop and start", () -> {
            database.dbops("stop").expect(0);
            assertThat(database.members()).isEmpty();
            database.dbops("start").expect(0);
        });

        assertThat(database.desired().spec()).isEqualTo(before);
    }

    @Test
    @Order(10)
    void aDatabaseThatTakesNoWritesIsNotCalledHealthyAndIsNotRestarted() {
        Member primary = database.primaryOfWhole();
        String cause = subject.witness().blockWrites(primary);
        try {
            assertThat(database.dbops("describe").out().replaceAll(".*engine none.*", "")) // a pooler may be well
                    .contains("blocks-writes", cause)
                    .doesNotContain("healthy");
            database.isRefused("blocks-writes", "restart");
        } finally {
            subject.witness().allowWrites(primary);
        }
    }

    @Test
    @Order(11)
    void scaleOutAddsAMemberThatFollows() {
        Map<String, String> before = database.uids();

        if (succeeds(Operation.SCALE_OUT, "scale", "--replicas", String.valueOf(before.size() + 1))) {
            assertThat(database.uids()).hasSize(before.size() + 1).containsAllEntriesOf(before);
        }
    }

    @Test
    @Order(12)
    void scaleInRemovesAMemberEvenThoughTheLastLeads() {
        List<Member> before = database.members();
        assumeTrue(before.size() > 1, "a standalone server has no member to spare");
        String last = before.get(before.size() - 1).name();
        if (!subject.hasFixedRoles()) {
            database.dbops("switchover", "--candidate", last).expect(0);
        }

        if (succeeds(Operation.SCALE_IN, "scale", "--replicas", String.valueOf(before.size() - 1))) {
            assertThat(database.uids()).hasSize(before.size() - 1);
            assertThat(database.uids().containsKey(last))
                    .as("an operator spares its primary")
                    .isEqualTo(database.desired().operated());
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void withNoVolumeAStopIsRefusedAsDataLoss() {
        assumeFalse(database.desired().operated(), "its operator gives every member a claim");
        database.close();
        database = new Deployed(subject, new Lab(), Optional.empty());
        database.awaitHealthy();

        database.isRefused("data-loss", "stop");
    }

    /** As {@link #succeeds}, where each member must be evicted once, the primary last and after any switchover. */
    private boolean replacesByRole(Operation operation, String verb, String... flags) {
        Map<String, String> before = database.uids();
        Object strategy = database.desired().updateStrategy();
        String primary = database.primaryOfWhole().name();
        AuditLog audit = database.lab.audit.fromNow();
        if (!succeeds(operation, verb, flags)) {
            return false;
        }
        if (database.desired().operated()) {
            assertThat(database.members().stream()
                            .max(Comparator.comparing(
                                    member -> member.pod().getMetadata().getCreationTimestamp())))
                    .map(Member::name)
                    .contains(primary);
        } else {
            assertThat(evicted(audit))
                    .containsExactlyInAnyOrderElementsOf(before.keySet())
                    .endsWith(primary);
        }
        assertThat(database.uids().values()).doesNotContainAnyElementsOf(before.values());
        assertThat(database.primaryOfWhole().name().equals(primary))
                .as("the primary has stayed")
                .isEqualTo(subject.hasFixedRoles());
        assertThat(database.desired().updateStrategy()).isEqualTo(strategy);
        return true;
    }

    /** Asserts a success that loses nothing; or, returning false, the refusal that the subject expects. */
    private boolean succeeds(Operation operation, String verb, String... flags) {
        if (isRefused(operation, verb, flags)) {
            return false;
        }
        database.losesNothing(
                verb + " " + String.join(" ", flags),
                () -> database.dbops(verb, flags).expect(0));
        return true;
    }

    private boolean isRefused(Operation operation, String verb, String... flags) {
        Optional<String> words = Optional.ofNullable(subject.refusals().get(operation));
        words.ifPresent(each -> database.isRefused(each, verb, flags));
        return words.isPresent();
    }

    private String[] setFlags(Setting setting, String... more) {
        return Stream.of(
                        List.of("--set", setting.assignment()),
                        subject.settings().flags(),
                        List.of(more))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }

    private List<String> inEffect(Setting setting) {
        return database.members().stream()
                .map(member -> subject.witness().setting(member, setting.name()))
                .toList();
    }

    private List<String> images() {
        return database.members().stream()
                .map(member -> member.pod().getSpec())
                .flatMap(pod -> Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream()))
                .map(Container::getImage)
                .toList();
    }

    private List<String> evicted(AuditLog audit) {
        String eviction = "create pods/eviction ";
        return audit.writes().stream()
                .filter(write -> write.startsWith(eviction + subject.names().statefulSet()))
                .map(write -> write.substring(eviction.length()))
                .toList();
    }

    private void patchSpec(Map<String, Object> change) {
        String patch = Lab.API.getKubernetesSerialization().asJson(Map.of("spec", change));
        database.lab.kubectl("patch", "statefulset", subject.names().statefulSet(), "-p", patch);
    }
}
