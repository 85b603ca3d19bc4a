package dev.dbops.engine.mysql;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Finding;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.Optional;

/** A group whose members have all stopped does not form again until one of them, and only one, is told to found it. */
record Bootstrap(ComponentState state, Client client) {
    private static final String ANNOTATION = "dbops.dev/last-group";

    /** A request that arrives later than this rests on a stale comparison. */
    private static final int GOOD_FOR_SECONDS = 30;

    private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(30);

    private static final String NO_LONGER = "SET @go = GET_LOCK('dbops-start', 0);" + Client.UNLESS_GO
            + "SET GLOBAL group_replication_bootstrap_group = OFF;";

    /** Called as all members are told to stop. */
    void remember(Group group) {
        LastGroup.of(group)
                .ifPresent(last -> Patch.merge(
                        state.api().resource(state.resource()),
                        (now, patch) -> patch.annotate(ANNOTATION, text(last))));
    }

    void forget() {
        if (remembered().isPresent()) {
            Patch.merge(state.api().resource(state.resource()), (now, patch) -> patch.annotate(ANNOTATION, null));
        }
    }

    Optional<LastGroup> remembered() {
        return read(state.resource());
    }

    /** Returns what is awaited. Only a group that dbops stopped is founded, since only then is it known who belongs to it. */
    Optional<String> found(Group group) {
        Optional<LastGroup> last = remembered();
        if (last.isEmpty()) {
            return Optional.of("no member is in a group, and dbops bootstraps only one that it stopped itself")
                    .filter(why -> group.silent().isEmpty()
                            && !group.members().isEmpty()
                            && group.members().stream()
                                    .noneMatch(member -> member.status().inGroup()));
        }
        if (StartUp.bootstrapsByItself(state, group)) {
            return Optional.of("the pods may bootstrap the group themselves, so dbops does not, and none has yet");
        }
        Finding<Grouped> choice = last.get().chooseFounder(group);
        if (!(choice instanceof Finding.Found<Grouped> found)) {
            return Optional.of(((Finding.NotYet<Grouped>) choice).seen());
        }
        Grouped founder = found.value();
        claim(last.get(), founder);
        client.launch(
                state,
                state.pod(founder.pod()).orElseThrow(),
                Client.piped(statements(founder.status())) + " || " + Client.piped(NO_LONGER));
        return Optional.of("the group is being bootstrapped on " + founder.pod());
    }

    /** Ready servers are no group. Returns that, if dbops stopped one and cannot see it now, and fails once that has lasted. */
    Optional<String> unreachable(String misfit) {
        if (remembered().isEmpty()) {
            return Optional.empty();
        }
        String cause = state.component() + " was a single-primary group when dbops stopped it, but now " + misfit
                + ", so dbops cannot bootstrap the group";
        if (state.pods().stream().allMatch(pod -> Pods.readyFor(pod, TIME_TO_SETTLE))) {
            throw new PermanentFailure(cause + Failures.NEXT
                    + "put back the password or the settings that it had, delete the pods, and run dbops start; if the change is meant,"
                    + " remove the annotation " + ANNOTATION);
        }
        return Optional.of(cause);
    }

    /** The claim is written first, and only over what was read, so that no two attempts can choose differently. */
    private void claim(LastGroup last, Grouped founder) {
        Patch.merge(state.api().resource(state.resource()), (now, patch) -> {
            if (!read(now).equals(Optional.of(last))) {
                throw new IllegalStateException("the annotation " + ANNOTATION + " has just changed");
            } else if (last.founder() == null) {
                patch.annotate(ANNOTATION, text(last.foundedBy(founder)));
            }
        });
    }

    /** The server decides again for itself: it must be the one that was compared, in the same life, and still in no group. It
     * refuses the flag while it is still looking for a group, which takes a minute with group_replication_start_on_boot. */
    private static String statements(Status founder) {
        return """
                SET @go = GET_LOCK('dbops-start', 0) AND @@server_uuid = %s AND UNIX_TIMESTAMP() < %d
                  AND (SELECT VARIABLE_VALUE FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Uptime') >= UNIX_TIMESTAMP() - %d
                  AND NOT EXISTS (SELECT 1 FROM performance_schema.replication_group_members WHERE MEMBER_STATE IN ('ONLINE', 'RECOVERING'));
                %s
                SET GLOBAL group_replication_bootstrap_group = ON;
                START GROUP_REPLICATION;
                SET GLOBAL group_replication_bootstrap_group = OFF;
                """.formatted(
                        Client.text(founder.uuid()),
                        founder.clock() + GOOD_FOR_SECONDS,
                        founder.clock() + 1,
                        Client.UNLESS_GO + (founder.state() == Status.State.ERROR ? "STOP GROUP_REPLICATION;" : ""));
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
}
