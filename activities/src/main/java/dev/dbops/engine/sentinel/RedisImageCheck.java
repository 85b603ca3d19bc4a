package dev.dbops.engine.sentinel;

import static dev.dbops.cluster.HazardCode.DATA_LOSS;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.ImageCheck;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Checks that a new image can read the data. Redis and Valkey have separate version numbers, so it compares RDB versions.
 *
 * @param startsValkey which program's version to read, in an image that has both
 */
record RedisImageCheck(boolean startsValkey, Function<ComponentState, List<Server>> servers) implements ImageCheck {

    @Override
    public List<String> versionCommand() {
        String valkey = "valkey-server --version";
        String redis = "redis-server --version";
        return List.of(
                "sh", "-c", startsValkey ? valkey + " 2>/dev/null || " + redis : redis + " 2>/dev/null || " + valkey);
    }

    @Override
    public Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        return Release.printed(printed)
                .flatMap(next -> Release.newest(servers.apply(state)).flatMap(now -> hazard(now, next)));
    }

    static Optional<Hazard> hazard(Release now, Release next) {
        if (!next.reads(now)) {
            return Optional.of(DATA_LOSS.of(
                    "the image has " + next + ", which cannot read RDB version " + now.format() + " as " + now
                            + " writes it",
                    "copy the keys to a new deployment instead"));
        }
        // Warn if the old image could not read the new image's files, unless the version is higher: the plan already
        // warns that upgrades cannot be rolled back.
        return now.reads(next) || next.series().compareTo(now.series()) > 0
                ? Optional.empty()
                : Optional.of(DATA_LOSS.of(
                        "the image has " + next + ", whose files " + now + " cannot read, so a rollback would fail",
                        "choose an image whose version is higher than " + now.series()));
    }
}
