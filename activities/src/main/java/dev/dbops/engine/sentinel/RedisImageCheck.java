package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.ImageCheck;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Redis and Valkey number their releases apart, so a version alone does not say whether one can read the other's files.
 *
 * @param startsValkey which program to ask, in an image that has both
 */
record RedisImageCheck(boolean startsValkey, Function<ComponentState, List<Server>> servers) implements ImageCheck {

    @Override
    public List<String> versionCommand() {
        return List.of(
                "sh",
                "-c",
                startsValkey
                        ? "valkey-server --version 2>/dev/null || redis-server --version"
                        : "redis-server --version 2>/dev/null || valkey-server --version");
    }

    @Override
    public Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        return Release.printed(printed)
                .flatMap(next -> Release.newest(servers.apply(state)).flatMap(now -> hazard(now, next)));
    }

    static Optional<Hazard> hazard(Release now, Release next) {
        if (!next.reads(now)) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    "the image has " + next + ", which cannot read RDB version " + now.format() + " as " + now
                            + " writes it",
                    "copy the keys to a new deployment instead"));
        }
        // Only a higher number marks a plan's point of no return.
        return now.reads(next) || next.series().compareTo(now.series()) > 0
                ? Optional.empty()
                : Optional.of(HazardCode.DATA_LOSS.of(
                        "the image has " + next + ", whose files " + now + " cannot read, so a rollback would fail",
                        "choose a release whose number is above " + now.series()));
    }
}
