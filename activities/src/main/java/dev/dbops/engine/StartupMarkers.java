package dev.dbops.engine;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds a file by which a startup script remembers that it has copied the data. If it outlasts a rebuild, the pod starts empty. */
public final class StartupMarkers {
    private static final Pattern TESTED = Pattern.compile("\\s-[efs]\\s+([^\\s\\];]*/[^\\s\\];]+)");
    private static final Pattern IN_DATA_OR_SCRATCH =
            Pattern.compile("(\\$\\{?(PGDATA|\\w*DATA_?DIR)}?|/tmp)/(?!\\.\\./).*");

    private StartupMarkers() {}

    /** Returns why emptying these directories is not enough, or empty if no script keeps such a file outside them. */
    public static Optional<Obstacle> obstacle(ComponentState state, List<String> directories) {
        String scripts = TemplateText.of(state, Pods.allContainers(state.podSpec()), volume -> true);
        return outside(scripts, directories)
                .map(marker -> new Obstacle("its startup script may skip the copy while " + marker
                        + " exists, which is outside the data directory; delete its PVC and its pod instead"));
    }

    static Optional<String> outside(String scripts, List<String> directories) {
        String text = TemplateText.withoutComments(scripts).replaceAll("[\"']", "");
        return TESTED.matcher(text)
                .results()
                .map(test -> test.group(1))
                .filter(path -> Pattern.compile("(touch\\s+|>\\s*)" + Pattern.quote(path) + "(\\s|;|$)")
                        .matcher(text)
                        .find())
                .filter(path -> !IN_DATA_OR_SCRATCH.matcher(path).matches())
                .filter(path -> directories.stream()
                        .noneMatch(directory -> path.startsWith(directory.replaceAll("/*$", "") + "/")))
                .findFirst();
    }
}
