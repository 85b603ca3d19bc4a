package dev.dbops.engine.etcd;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds etcd's hazards: data on ephemeral storage, active alarms, and settings that would lose data at a restart. */
record EtcdSurvey(ComponentState state, Container container, Etcdctl etcdctl) {
    /** A command that lists the database and WAL files that etcd has open. This finds the data directory more reliably than etcd's flags. */
    private static final String OPEN_FILES =
            "for file in /proc/[0-9]*/fd/*; do readlink \"$file\"; done 2>/dev/null | grep -E '/snap/db$|[.]wal$'";

    private static final Duration LIMIT = Duration.ofSeconds(30);

    Survey survey(Component seen) {
        List<Pod> answering = state.answering(seen);
        List<Hazard> hazards = new ArrayList<>();
        Optional<Status> status = answering.stream().findFirst().map(pod -> Status.ask(state, pod, etcdctl));
        status.ifPresent(answer -> answer.alarms().forEach(name -> hazards.add(alarm(name))));
        lostWhenAllStop(container).ifPresent(hazards::add);
        List<String> open = answering.isEmpty() ? List.of() : directories(answering.get(0));
        List<String> directories =
                open.isEmpty() ? etcdctl.inTemplate("data-dir").stream().toList() : open;
        // Once NOSPACE is raised, a restart makes nothing worse, and may be what raises the quota.
        long size = status.filter(answer -> !answer.alarms().contains("NOSPACE"))
                .map(Status::databaseSize)
                .orElse(0L);
        return Survey.of(Storage.unsaved(state, container.getName(), pod -> directories), hazards)
                .plusMemberHazards(atNextStart(answering, size));
    }

    private List<Survey.MemberHazard> atNextStart(List<Pod> answering, long size) {
        EtcdNextStart next = new EtcdNextStart(NextPod.of(state), container.getName());
        List<Hazard> ofAll = Stream.concat(
                        next.forcesNewCluster(state.replicas()).stream(), next.overQuota(size).stream())
                .toList();
        List<List<Survey.MemberHazard>> byPod = Parallel.map(
                answering,
                pod -> Stream.concat(ofAll.stream(), moved(next, pod).stream())
                        .map(hazard -> new Survey.MemberHazard(Pods.name(pod), Survey.Event.NEXT_START, hazard))
                        .toList());
        return byPod.stream().flatMap(List::stream).toList();
    }

    private Optional<Hazard> moved(EtcdNextStart next, Pod pod) {
        return next.setting("data-dir")
                .flatMap(known -> etcdctl.setting(state, pod, "data-dir")
                        .or(() -> BareEtcdctl.setting(Pods.container(pod, container.getName()), "data-dir")))
                .filter(directory -> !directory.contains("$"))
                .flatMap(directory -> next.movedFrom(pod, directory));
    }

    /** Returns a data-loss hazard if the Helm chart discards a member's data when the member stops, or when it starts without its peers. */
    static Optional<Hazard> lostWhenAllStop(Container container) {
        if (isOn(container, "ETCD_DISASTER_RECOVERY")) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    "with ETCD_DISASTER_RECOVERY, a member that starts without its peers restores the last snapshot, and loses all later writes",
                    "turn off ETCD_DISASTER_RECOVERY in the pod template first"));
        }
        String hook = Optional.ofNullable(container.getLifecycle())
                .map(lifecycle -> lifecycle.getPreStop())
                .map(handler -> handler.getExec())
                .map(exec -> String.join(" ", exec.getCommand()))
                .orElse("");
        boolean removes = hook.matches("(?s).*member\\s+remove.*")
                || (hook.matches("(?is).*pre-?stop.*") && !isOn(container, "ETCD_DISABLE_PRESTOP"));
        String why = "the preStop hook of " + container.getName()
                + " removes each member from etcd as it stops, which makes its data unusable";
        return removes
                ? Optional.of(HazardCode.DATA_LOSS.of(why, "remove the preStop hook from the pod template first"))
                : Optional.empty();
    }

    private static Hazard alarm(String name) {
        return HazardCode.BLOCKS_WRITES.of(
                "etcd has raised the alarm " + name + ", and takes no writes until it is disarmed",
                name.equals("NOSPACE")
                        ? "free some space (etcdctl compact, then defrag; or raise ETCD_QUOTA_BACKEND_BYTES), then run etcdctl alarm disarm"
                        : "replace the member that 'etcdctl alarm list' names, then run etcdctl alarm disarm");
    }

    List<String> directories(Pod pod) {
        return Scripts.run(state, pod, container.getName(), "survey", OPEN_FILES, LIMIT)
                .output()
                .lines()
                .filter(file -> file.startsWith("/"))
                .map(file -> file.replaceFirst("(/member/(snap|wal))?/[^/]*$", ""))
                .distinct()
                .toList();
    }

    private static boolean isOn(Container container, String variable) {
        return Containers.env(container, variable).orElse("").matches("(?i)yes|true|1");
    }
}
