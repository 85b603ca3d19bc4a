package dev.dbops.engine.sentinel;

import static dev.dbops.cluster.HazardCode.BLOCKS_WRITES;
import static dev.dbops.cluster.HazardCode.DATA_LOSS;
import static dev.dbops.cluster.HazardCode.NOT_REPLICATED;
import static dev.dbops.cluster.HazardCode.UNCHECKED;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Multimaps;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds Redis' hazards, by comparing each responding server's running settings with those that it would have after a restart. */
record RedisSurvey(List<NextStart> members) {
    /** Redis settings that should match on all members, because clients would notice a difference after a failover. CONFIG SET is not replicated. */
    private static final List<String> SHARED_SETTINGS = List.of(
            "appendonly", "save", "maxmemory", "maxmemory-policy", "notify-keyspace-events", "min-replicas-to-write");

    static RedisSurvey ask(ComponentState state, RedisCli cli, NextPod next, List<Pod> pods) {
        return new RedisSurvey(
                Parallel.map(pods, pod -> NextStart.ask(state, cli, next, ServerDetails.ask(state, pod, cli))));
    }

    Survey survey(ComponentState state, String container) {
        Map<String, String> unsaved = unsaved(state, container);
        return primary()
                .map(primary -> survey(primary, unsaved, state.replicas()))
                .orElse(Survey.of(unsaved, List.of()))
                .plusMemberHazards(atNextStart(state.replicas()))
                .plusMemberHazards(ofReplicas(state.replicas()));
    }

    /** Returns the hazards of promoting or rebuilding each replica as it runs now. */
    List<Survey.MemberHazard> ofReplicas(int size) {
        List<Survey.MemberHazard> hazards = new ArrayList<>();
        for (ServerDetails replica : replicas()) {
            String name = replica.name();
            long needed = replica.server().replicasToWrite();
            if (needed >= size && replica.server().priority() != 0) {
                Hazard blocks = BLOCKS_WRITES.of(
                        name + " would take no writes as primary: its min-replicas-to-write is " + needed
                                + ", more replicas than there are",
                        "lower it on that replica");
                hazards.add(new Survey.MemberHazard(name, Survey.Event.PROMOTION, blocks));
            }
            if ("no".equals(replica.settings().get("replica-read-only"))) {
                Hazard loss = DATA_LOSS.of(
                        name + " has replica-read-only off, so it may hold keys that the primary lacks",
                        "copy those keys to the primary, and turn replica-read-only on");
                hazards.add(new Survey.MemberHazard(name, Survey.Event.DISCARD, loss));
            }
        }
        return hazards;
    }

    /** Returns, by pod, the reason that Redis would lose its data in a restart. Such a loss is harmless while a primary stays up to sync from. */
    Map<String, String> unsaved(ComponentState state, String container) {
        Function<Pod, List<String>> directories = pod -> members.isEmpty()
                ? List.of()
                : of(pod).orElse(members.get(0)).now().directory();
        Map<String, String> unsaved = Storage.unsaved(state, container, directories);
        state.pods().forEach(pod -> unsavedMemory(pod, container).ifPresent(why -> unsaved.put(Pods.name(pod), why)));
        return unsaved;
    }

    /** Returns the hazards of restarting each Redis member. Any member may become primary, so each must have room for the primary's data. */
    List<Survey.MemberHazard> atNextStart(int size) {
        Function<NextStart, List<Object>> differences =
                member -> List.of(member.describeChanges(), member.lostLogins());
        List<Survey.MemberHazard> hazards = new ArrayList<>();
        for (List<NextStart> alike :
                Multimaps.asMap(Multimaps.index(members, differences::apply)).values()) {
            List<String> names =
                    alike.stream().map(member -> member.now().name()).toList();
            Capacity own = alike.get(0).now().server().capacity();
            Capacity data = primary().map(one -> one.server().capacity()).orElse(own);
            Capacity capacity = new Capacity(data.memory(), data.keyspace(), own.limit(), own.policy());
            for (Hazard hazard : alike.get(0).hazards(Names.list(names), capacity, size)) {
                names.forEach(name -> hazards.add(new Survey.MemberHazard(name, Survey.Event.NEXT_START, hazard)));
            }
        }
        return hazards;
    }

    /** Returns the reason that the pod's Redis would lose data in a restart, if any. An unresponsive pod is assumed to be configured like the others. */
    private Optional<String> unsavedMemory(Pod pod, String container) {
        if (of(pod).isPresent()) {
            return of(pod).flatMap(NextStart::unloaded);
        }
        boolean logged = members.isEmpty()
                ? !Pods.running(pod, container)
                : members.stream().allMatch(member -> member.now().aofEnabled());
        return logged ? Optional.empty() : Optional.of("does not answer, and is not known to have appendonly on");
    }

    Survey survey(ServerDetails primary, Map<String, String> unsaved, int size) {
        String name = primary.name();
        List<Hazard> hazards = new ArrayList<>(onlyOn(primary));
        String line = primary.sections().text("write").strip();
        Reply reply = Reply.parse(line);
        String error = requireNonNullElse(reply.error(), "");
        String awaited = null;
        long replicas = primary.server().replicasToWrite();
        if (error.startsWith("NOREPLICAS") && replicas >= size) {
            hazards.add(BLOCKS_WRITES.of(
                    name + " refuses writes: min-replicas-to-write is " + replicas + ", more replicas than there are",
                    "lower it with dbops reconfigure, or scale out"));
        } else if (line.isEmpty() || error.matches("(?s)(NOREPLICAS|LOADING|READONLY|BUSY).*")) {
            awaited = name + (line.isEmpty() ? " has writes paused" : " refuses writes: " + reply.safeError());
        } else if (error.matches("(?s)(OOM|MISCONF).*")) {
            String remedy = error.startsWith("OOM")
                    ? "raise maxmemory with dbops reconfigure, or delete keys"
                    : "fix the disk problem that keeps Redis from saving";
            hazards.add(BLOCKS_WRITES.of(name + " refuses writes: " + reply.safeError(), remedy));
        } else if (!error.isEmpty()) {
            hazards.add(UNCHECKED.blocking(
                    "could not check that " + name + " takes writes: " + reply.safeError(),
                    "allow the container's Redis ACL user to run SET on the key dbops:write-probe"));
        }
        Survey.WriteQuorum quorum =
                replicas == 0 ? null : new Survey.WriteQuorum((int) replicas + 1, "min-replicas-to-write " + replicas);
        return new Survey(unsaved, hazards, quorum, awaited, null);
    }

    private List<Hazard> onlyOn(ServerDetails primary) {
        String name = primary.name();
        List<ServerDetails> replicas = replicas();
        List<String> users = replicas.stream()
                .filter(replica -> !replica.logins().isEmpty())
                .flatMap(replica -> Login.lost(primary.logins(), replica.logins()).stream())
                .distinct()
                .toList();
        Fields config = primary.server().config();
        List<String> settings = SHARED_SETTINGS.stream()
                .filter(key -> replicas.stream()
                        .anyMatch(replica -> !replica.server().config().is(key, config.text(key))))
                .toList();
        List<Hazard> hazards = new ArrayList<>();
        if (!users.isEmpty()) {
            hazards.add(NOT_REPLICATED.blocking(
                    name + " has ACL users or passwords that a replica lacks: " + Names.list(users),
                    "put those ACL users in the configuration file, and create them on every member"));
        }
        List<String> restricted = replicas.stream()
                .flatMap(replica -> primary.usersRestrictedOn(replica).stream())
                .distinct()
                .toList();
        if (!restricted.isEmpty()) {
            hazards.add(NOT_REPLICATED.blocking(
                    name + " gives these ACL users permissions that a replica does not: " + Names.list(restricted),
                    "give those users the same permissions on every member"));
        }
        String remedy = "give every member the same values with dbops reconfigure";
        Capacity capacity = primary.server().capacity();
        for (ServerDetails replica : replicas) {
            String who = "as primary, " + replica.name() + " would have";
            Hazard harm = capacity.under(replica.settings(), who, remedy).orElse(null);
            if (harm != null && replica.server().priority() != 0) {
                hazards.add(NOT_REPLICATED.blocking(harm.message(), harm.remedy()));
                break;
            }
        }
        if (!settings.isEmpty()) {
            hazards.add(NOT_REPLICATED.of(name + " differs from a replica in " + Names.list(settings), remedy));
        }
        long scripts = primary.server().info().number("number_of_cached_scripts");
        if (replicas.stream()
                .anyMatch(replica -> replica.server().info().number("number_of_cached_scripts") < scripts)) {
            hazards.add(NOT_REPLICATED.of(
                    name + " has cached Lua scripts that a replica lacks",
                    "have clients reload their scripts on a NOSCRIPT error, or use Redis functions"));
        }
        return hazards;
    }

    private List<ServerDetails> replicas() {
        return members.stream()
                .map(NextStart::now)
                .filter(answer -> !answer.server().isPrimary())
                .toList();
    }

    private Optional<ServerDetails> primary() {
        return members.stream()
                .map(NextStart::now)
                .filter(answer -> answer.server().isPrimary())
                .findFirst();
    }

    private Optional<NextStart> of(Pod pod) {
        return members.stream()
                .filter(member -> member.now().name().equals(Pods.name(pod)))
                .findFirst();
    }
}
