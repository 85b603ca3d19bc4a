package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.Probes;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.UnmanagedServer;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Redis without Sentinel. Only primaries' data is checked, since a replica syncs from its primary, wherever that runs. */
public record UnmanagedRedis(String container) implements UnmanagedServer {

    @Override
    public Map<String, String> unsaved(ComponentState state) {
        RedisCli cli = cli(state);
        NextPod next = NextPod.of(state);
        List<NextStart> members =
                askEach(state, pod -> NextStart.ask(state, cli, next, ServerDetails.ask(state, pod, cli)));
        Map<String, String> unsaved = new RedisSurvey(members).unsaved(state, container);
        for (NextStart member : members) {
            Capacity capacity = member.now().server().capacity();
            capacity.under(member.changed(), "would start with", "")
                    .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                    .ifPresent(hazard -> unsaved.putIfAbsent(member.now().name(), hazard.message()));
        }
        return unsaved;
    }

    @Override
    public Optional<Versions> opens(ComponentState state) {
        return Release.newest(servers(state)).map(Release::opens);
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new RedisImageCheck(false, this::servers));
    }

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        return datasets(state).stream()
                .filter(Dataset::isPrimary)
                .map(Dataset::position)
                .toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        return compare(recorded.stream().map(Dataset::of).toList(), datasets(state), seen.memberNames());
    }

    /** Checks each Redis server for data loss. A single server is compared whatever its name, since a Deployment's pod is renamed when replaced. */
    static Comparison compare(List<Dataset> recorded, List<Dataset> answering, List<String> members) {
        boolean lone = recorded.size() == 1 && members.size() == 1;
        boolean compared = false;
        for (Dataset now : answering) {
            for (Dataset then : recorded) {
                if (lone || then.member().equals(now.member())) {
                    compared = true;
                    Dataset own = new Dataset(now.member(), then.values());
                    Optional<String> lost =
                            now.isPrimary() ? new LossDetector(own, List.of(own)).ofPrimary(now) : Optional.empty();
                    if (lost.isPresent()) {
                        return new Missing(lost.get());
                    }
                }
            }
        }
        boolean expected = lone || recorded.stream().anyMatch(then -> members.contains(then.member()));
        return compared || !expected
                ? new Intact()
                : new Unknown("Redis does not answer, or is still loading its data");
    }

    private List<Dataset> datasets(ComponentState state) {
        return Dataset.ask(state, state.running(container), cli(state));
    }

    private List<Server> servers(ComponentState state) {
        RedisCli cli = cli(state);
        return askEach(state, pod -> Server.ask(state, pod, cli));
    }

    private <T> List<T> askEach(ComponentState state, Function<Pod, T> query) {
        return Probes.onEach(state.running(container), query.andThen(Optional::of));
    }

    private RedisCli cli(ComponentState state) {
        return new RedisCli(NextPod.of(state).container(container), Redis.USUAL_PORT);
    }
}
