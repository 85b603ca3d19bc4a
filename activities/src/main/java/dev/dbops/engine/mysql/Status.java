package dev.dbops.engine.mysql;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.List;
import java.util.Optional;

/**
 * The Group Replication status that one MySQL server reports.
 *
 * @param clock the server's time, in Unix seconds
 * @param sessionsReadOnly whether transaction_read_only is on for every new session
 * @param groupMembers the rows of replication_group_members; a server that is not in a group lists only itself
 * @param applyingSeconds how long the server has been applying its oldest unfinished replicated transaction
 */
record Status(
        String uuid,
        String version,
        int port,
        long clock,
        String group,
        boolean readOnly,
        boolean offline,
        boolean sessionsReadOnly,
        String executed,
        String received,
        String view,
        @JsonAlias("seats") List<GroupMember> groupMembers,
        long backlog,
        long applyingSeconds) {
    enum State {
        ONLINE,
        RECOVERING,
        OFFLINE,
        UNREACHABLE,
        @JsonEnumDefaultValue
        ERROR
    }

    record GroupMember(String uuid, String host, State state, boolean primary) {}

    Optional<GroupMember> groupMember(String member) {
        return groupMembers.stream().filter(peer -> peer.uuid().equals(member)).findFirst();
    }

    State stateOf(String member) {
        return groupMember(member).map(GroupMember::state).orElse(State.OFFLINE);
    }

    State state() {
        return stateOf(uuid);
    }

    boolean inGroup() {
        return state() != State.OFFLINE && state() != State.ERROR;
    }

    boolean hasMajority() {
        long reachable = groupMembers.stream()
                .filter(peer -> peer.state() != State.UNREACHABLE)
                .count();
        return reachable > groupMembers.size() / 2;
    }

    boolean isPrimary() {
        return state() == State.ONLINE
                && hasMajority()
                && groupMember(uuid).filter(GroupMember::primary).isPresent();
    }

    /** Returns the GTIDs that the server has executed or received. Received ones count, because it applies them before it serves clients. */
    GtidSet transactions() {
        return GtidSet.of(executed, received);
    }

    /** Returns the part of the Group Replication view ID before the colon. That part changes only when the group is bootstrapped. */
    String bootstrapId() {
        return view.replaceFirst(":.*", "");
    }

    /** Whether clone.sh has prepared this server: offline_mode is on and read_only is off. MySQL never sets that combination by itself. */
    boolean setUpForClone() {
        return offline && !readOnly;
    }

    /** Returns the name of a setting that would block client writes even if this server were the primary, or empty if none would. */
    Optional<String> writeBlockingSetting() {
        return offline
                ? Optional.of("offline_mode")
                : Optional.of("transaction_read_only").filter(setting -> sessionsReadOnly);
    }
}
