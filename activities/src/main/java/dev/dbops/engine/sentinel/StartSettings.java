package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The settings that a server would start with, in the order in which it would read them: its file, then its flags.
 *
 * @param complete whether a setting that none of them names has its default
 */
record StartSettings(StartFiles files, List<Directive> directives, boolean complete) {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /**
     * @param loaded the file that the running server was started with; empty for none
     * @param outdated whether the template has changed since. If not, a file that it does not name came from an entry point.
     */
    static StartSettings of(StartFiles files, String loaded, boolean outdated) {
        StartArguments written = StartArguments.of(files.server(), loaded);
        StartArguments arguments = written.file().isEmpty() && !loaded.isEmpty() && !outdated
                ? new StartArguments(loaded, written.flags(), false)
                : written;
        List<Directive> given = new ArrayList<>();
        if (!arguments.file().isEmpty()) {
            given.add(new Directive("include " + arguments.file(), "", "", "the server's command line", false));
        }
        given.addAll(arguments.flags());
        List<Directive> all = files.following(given);
        return new StartSettings(
                files,
                all,
                arguments.complete()
                        && all.stream().noneMatch(line -> line.key().equals(StartFiles.UNREAD)));
    }

    /** Reads each file once. A star in the path is a pattern, as it is to Redis. */
    static Function<String, Optional<String>> filesIn(ComponentState state, Pod pod, String container) {
        Map<String, Optional<String>> read = new ConcurrentHashMap<>();
        return wanted -> read.computeIfAbsent(wanted, path -> {
            String script = "IFS= path=" + Scripts.quote(path)
                    + "\nfor file in $path; do [ -f \"$file\" ] && head -c 1000000 \"$file\" && echo || exit 1; done";
            PodShell.Result result = Scripts.run(state, pod, container, "settings", script, LIMIT);
            return result.succeeded() ? Optional.of(result.output()) : Optional.empty();
        });
    }

    /** The last word on each setting. The lines of save add up. */
    Map<String, Directive> effective() {
        Map<String, Directive> last = new LinkedHashMap<>();
        directives.forEach(line -> last.merge(
                line.key(),
                line,
                (earlier, later) ->
                        later.key().equals("save") && !"".equals(later.value()) ? sum(earlier, later) : later));
        return last;
    }

    Optional<String> value(String key) {
        return Optional.ofNullable(effective().get(key)).map(Directive::value);
    }

    private static Directive sum(Directive earlier, Directive later) {
        return earlier.value() == null || later.value() == null
                ? later.unknown()
                : new Directive(
                        later.key(),
                        (earlier.value() + " " + later.value()).strip(),
                        later.line(),
                        later.place(),
                        earlier.certain() && later.certain());
    }
}
