package dev.dbops.engine.mysql;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.mysql.GroupSurvey.StartupScripts;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Restarts MySQL Group Replication after all members have stopped, when exactly one of them must bootstrap the group again. */
record Bootstrap(ComponentState state, Client client) {
    private static final String ANNOTATION = "dbops.dev/last-group";

    /** The SQL that bootstraps Group Replication does nothing if it runs this long after we compared the members' GTIDs, which may have changed. */
    private static final int GOOD_FOR_SECONDS = 30;

    private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(30);

    private static final String RESET_FLAG = "SET @go = GET_LOCK('dbops-start', 0);" + Client.UNLESS_GO
            + "SET GLOBAL group_replication_bootstrap_group = OFF;";

    /** Records the group's members and GTIDs in the dbops.dev/last-group annotation, just before all members stop. */
    void remember(Group group) {
        LastGroup.of(group).ifPresent(last -> annotate(text(last)));
    }

    void forget() {
        if (remembered().isPresent()) {
            annotate(null);
        }
    }

    private void annotate(@Nullable String value) {
        Patch.merge(state.api().resource(state.resource()), (now, patch) -> patch.annotate(ANNOTATION, value));
    }

    Optional<LastGroup> remembered() {
        return read(state.resource());
    }

    /** Bootstraps Group Replication if that is safe now. dbops must have stopped the group itself, because only then are its members known. */
    Optional<Pending> start(Group group) {
        Optional<LastGroup> last = remembered();
        if (last.isEmpty()) {
            boolean allOutside = group.unresponsive().isEmpty()
                    && !group.members().isEmpty()
                    && group.members().stream().noneMatch(Grouped::inGroup);
            return allOutside
                    ? Pending.of(
                            "no member is in a group, and dbops only bootstraps a group that it stopped itself; bootstrap Group Replication by hand, on the member with the most transactions")
                    : Optional.empty();
        } else if (StartupScripts.bootstrapsByItself(state, group)) {
            return Pending.of(
                    "the pods may bootstrap the group themselves through their settings or startup scripts, so dbops is waiting for one of them to do so");
        }
        Finding<Grouped> choice = last.get().chooseBootstrapMember(group);
        if (!(choice instanceof Finding.Found<Grouped> found)) {
            return Pending.of(((Finding.NotYet<Grouped>) choice).seen());
        }
        Grouped chosen = found.value();
        recordChoice(last.get(), chosen);
        startOn(chosen);
        return Pending.of("the group is being bootstrapped on " + chosen.pod());
    }

    /** Bootstraps the group on this member, in the background. The caller must know that no other group is running. */
    void startOn(Grouped chosen) {
        String script = Client.piped(statements(chosen.status())) + " || " + Client.piped(RESET_FLAG);
        client.runInBackground(state, state.pod(chosen.pod()).orElseThrow(), script);
    }

    /** Waits while servers that ran Group Replication before a stop come back without it. Fails once all their pods have been Ready for 30s. */
    Optional<Pending> awaitGroupSettings(String whyUnsupported) {
        if (remembered().isEmpty()) {
            return Optional.empty();
        }
        String cause = state.component() + " was a single-primary group when dbops stopped it, but now "
                + whyUnsupported + ", so dbops cannot bootstrap the group";
        if (state.pods().stream().allMatch(pod -> Pods.readyFor(pod, TIME_TO_SETTLE))) {
            throw new PermanentFailure(cause + Failures.NEXT
                    + "restore MySQL's previous root password or settings, delete the MySQL pods, and run 'dbops start'; if the change is intended,"
                    + " remove the annotation " + ANNOTATION + " from "
                    + state.workload().title());
        }
        return Pending.of(cause);
    }

    /** Records in dbops.dev/last-group which member will bootstrap the group. Fails if that annotation changed, so two attempts cannot disagree. */
    private void recordChoice(LastGroup last, Grouped chosen) {
        Patch.merge(state.api().resource(state.resource()), (now, patch) -> {
            if (!read(now).equals(Optional.of(last))) {
                throw new IllegalStateException("the annotation " + ANNOTATION + " has just changed");
            } else if (last.founder() == null) {
                patch.annotate(ANNOTATION, text(last.bootstrappedOn(chosen)));
            }
        });
    }

    /**
     * Returns SQL that bootstraps Group Replication only if the server is still the chosen one, has not restarted, and is in no group.
     * With group_replication_start_on_boot, it fails for about a minute after startup, while MySQL searches for an existing group.
     */
    private static String statements(Status chosen) {
        return """
                SET @go = GET_LOCK('dbops-start', 0) AND @@server_uuid = %s AND UNIX_TIMESTAMP() < %d
                  AND (SELECT VARIABLE_VALUE FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Uptime') >= UNIX_TIMESTAMP() - %d
                  AND NOT EXISTS (SELECT 1 FROM performance_schema.replication_group_members WHERE MEMBER_STATE IN ('ONLINE', 'RECOVERING'));
                %s
                SET GLOBAL group_replication_bootstrap_group = ON;
                START GROUP_REPLICATION;
                SET GLOBAL group_replication_bootstrap_group = OFF;
                """.formatted(
                        Client.text(chosen.uuid()),
                        chosen.clock() + GOOD_FOR_SECONDS,
                        chosen.clock() + 1,
                        Client.UNLESS_GO + (chosen.state() == Status.State.ERROR ? "STOP GROUP_REPLICATION;" : ""));
    }

    private static Optional<LastGroup> read(HasMetadata resource) {
        return Pods.annotation(resource, ANNOTATION).map(text -> {
            try {
                return Payloads.json().readValue(text, LastGroup.class);
            } catch (JsonProcessingException unreadable) {
                throw new Refusal("the annotation " + ANNOTATION + " on " + Pods.name(resource)
                        + " cannot be read; remove it, and if the group is down, bootstrap it by hand");
            }
        });
    }

    private static String text(LastGroup last) {
        return Payloads.json().valueToTree(last).toString();
    }

    /**
     * The replication group as it was when dbops stopped it, stored in the dbops.dev/last-group annotation. Any of its members may have the
     * last transaction, so all their GTIDs must be compared, and no other server may bootstrap the group.
     *
     * @param members pod names by server UUID; a member that restarts empty has a new UUID
     * @param replicas the number of pods at the stop; if there are more now, someone else has changed the group since
     * @param executed the primary's gtid_executed
     * @param founder the UUID of the member that has been told to bootstrap
     */
    record LastGroup(
            Map<String, String> members,
            int replicas,
            String executed,
            @Nullable String founder) {
        private static final String BY_HAND =
                "; bootstrap Group Replication by hand, on the member with the most transactions";

        static Optional<LastGroup> of(Group group) {
            return group.primary().map(primary -> {
                Map<String, String> pods = new HashMap<>();
                for (Status.GroupMember peer : primary.status().groupMembers()) {
                    Optional<String> pod = group.memberWithUuid(peer.uuid()).map(Grouped::pod);
                    pods.put(peer.uuid(), pod.orElse(peer.host()));
                }
                return new LastGroup(
                        pods, group.expected().size(), primary.status().executed(), null);
            });
        }

        /** Chooses the member on which to bootstrap the group. Retries choose the same member, because nothing is written while no group runs. */
        Finding<Grouped> chooseBootstrapMember(Group group) {
            Server.Unresponsive unresponsive = group.unresponsive().orElse(null);
            Optional<Grouped> joined =
                    group.members().stream().filter(Grouped::inGroup).findFirst();
            Optional<String> absent = members.entrySet().stream()
                    .filter(member -> group.memberWithUuid(member.getKey()).isEmpty())
                    .map(Map.Entry::getValue)
                    .min(Comparator.naturalOrder());
            if (unresponsive != null) {
                return Finding.notYet(unresponsive.pod() + " does not respond (" + unresponsive.why()
                        + "), and may be in a group, so bootstrapping Group Replication now could create a second one");
            } else if (joined.isPresent()) {
                return Finding.notYet(joined.get().pod() + " is in a group that has no primary yet");
            } else if (group.expected().size() > replicas) {
                return Finding.notYet("the group had only " + replicas
                        + " pods when dbops stopped it, and has more now, so dbops cannot tell which has the latest transactions"
                        + BY_HAND);
            } else if (absent.isPresent()) {
                return Finding.notYet(
                        absent.get()
                                + " is not back with its data yet; the group cannot be bootstrapped without it, because it may have the latest transactions");
            }
            // Ignore errant transactions, and servers that had already left the group. Both can inflate a GTID
            // set without containing the group's latest transactions.
            GtidSet had = GtidSet.of(executed);
            List<Grouped> recorded = group.members().stream()
                    .filter(member -> members.containsKey(member.uuid()))
                    .toList();
            String why = founder == null
                    ? "no member has all of the group's transactions while also having no errant ones"
                    : "the group was bootstrapped once, and has gone down again";
            return recorded.stream()
                    .filter(member -> recorded.size() == 1 || errant(member).isEmpty())
                    .filter(member -> member.transactions().includes(had))
                    .filter(member -> recorded.stream()
                            .allMatch(other -> member.transactions()
                                    .includes(other.transactions().without(errant(other)))))
                    .filter(member -> founder == null || founder.equals(member.uuid()))
                    .min(Comparator.comparingInt(Grouped::release).thenComparing(Grouped::pod))
                    .map(Finding::found)
                    .orElse(Finding.notYet(why + BY_HAND));
        }

        private GtidSet errant(Grouped member) {
            return member.transactions().from(member.uuid()).without(GtidSet.of(executed));
        }

        LastGroup bootstrappedOn(Grouped member) {
            return new LastGroup(members, replicas, executed, member.uuid());
        }
    }
}
