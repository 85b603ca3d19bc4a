package dev.dbops.engine;

import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;

/** Runs an image's version command. */
public record ImageJob(ComponentState state, String key) {
    public record Result(String printed, String failure) {}

    public Result run(Pod model, String container, String image, List<String> command, Duration limit) {
        var result = new HandoverJob(state).checkVersion(key, model, container, image, command, limit);
        return new Result(result.printed(), result.failure());
    }
}
