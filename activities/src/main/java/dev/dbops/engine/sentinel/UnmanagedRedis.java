package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Versions;
import dev.dbops.engine.NextPod;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Site;
import dev.dbops.spi.UnmanagedServer;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Redis that no Sentinel watches. A replica's data is its primary's concern, wherever that runs. */
public record UnmanagedRedis(String container) implements UnmanagedServer {

    @Override
    public Map<String, String> unsaved(Site site) {
        RedisCli cli = cli(site);
        NextPod next = NextPod.of(site);
        List<NextStart> members = askEach(site, pod -> NextStart.ask(site, cli, next, Answer.ask(site, pod, cli)));
        Map<String, String> unsaved = new RedisSurvey(members).unsaved(site, container);
        for (NextStart member : members) {
            Capacity.of(member.now().server().info())
                    .under(member.changed(), "would start with", "")
                    .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                    .ifPresent(hazard -> unsaved.putIfAbsent(member.now().name(), hazard.message()));
        }
        return unsaved;
    }

    @Override
    public Optional<Versions> opens(Site site) {
        return Release.newest(servers(site)).map(Release::opens);
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new RedisImageCheck(false, this::servers));
    }

    @Override
    public List<DataPosition> positions(Site site, Component seen) {
        return datasets(site).stream()
                .filter(Dataset::leads)
                .map(Dataset::position)
                .toList();
    }

    @Override
    public Comparison compare(Site site, Component seen, List<DataPosition> recorded) {
        return compare(recorded.stream().map(Dataset::of).toList(), datasets(site), seen.memberNames());
    }

    /** A Deployment's only pod comes back under another name. */
    static Comparison compare(List<Dataset> recorded, List<Dataset> answering, List<String> members) {
        boolean lone = recorded.size() == 1 && members.size() == 1;
        boolean compared = false;
        for (Dataset now : answering) {
            for (Dataset then : recorded) {
                if (lone || then.member().equals(now.member())) {
                    compared = true;
                    Dataset own = new Dataset(now.member(), then.values());
                    Optional<String> lost =
                            now.leads() ? new Losses(own, List.of(own)).ofPrimary(now) : Optional.empty();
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

    private List<Dataset> datasets(Site site) {
        return Dataset.ask(site, site.running(container), cli(site));
    }

    private List<Server> servers(Site site) {
        RedisCli cli = cli(site);
        return askEach(site, pod -> Server.parse(pod, cli.ask(site, pod, Server.QUESTIONS)));
    }

    private <T> List<T> askEach(Site site, Function<Pod, T> question) {
        return Parallel.map(site.running(container), pod -> {
                    try {
                        return Optional.of(question.apply(pod));
                    } catch (RuntimeException fault) {
                        Faults.rethrowUnlessAnswer(fault);
                        return Optional.<T>empty();
                    }
                })
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private RedisCli cli(Site site) {
        return new RedisCli(NextPod.of(site).container(container), Redis.USUAL_PORT);
    }
}
