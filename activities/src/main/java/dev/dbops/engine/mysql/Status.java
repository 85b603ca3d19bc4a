package dev.dbops.engine.mysql;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.List;
import java.util.Optional;

/**
 * The Group Replication status that one server reports.
 *
 * @param clock the server's time, in Unix seconds
 * @param sessionsReadOnly whether transaction_read_only is on for every new session
 * @param groupMembers its replication_group_members; only itself while it is not in a group
 * @param applyingSeconds how long its oldest unfinished transaction from the group has taken so far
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

    /** Includes received transactions, because the server applies them before it serves. */
    GtidSet transactions() {
        return GtidSet.of(executed, received);
    }

    /** The first half of the view ID, which is generated when a group is bootstrapped. */
    String bootstrapId() {
        return view.replaceFirst(":.*", "");
    }

    /** The state that clone.sh leaves. MySQL itself turns offline_mode on only together with read_only. */
    boolean setUpForClone() {
        return offline && !readOnly;
    }

    /** The setting that would block client writes even if this server were the primary. */
    Optional<String> writeBlockingSetting() {
        return offline
                ? Optional.of("offline_mode")
                : Optional.of("transaction_read_only").filter(setting -> sessionsReadOnly);
    }
}
