package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The settings that a server would start with, in the order in which it would read them: its file, then its flags.
 *
 * @param complete whether all are known, so that any other setting has its default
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
        List<Directive> all = files.withIncludes(given);
        boolean allRead = all.stream().noneMatch(line -> line.key().equals(StartFiles.UNREAD));
        return new StartSettings(files, all, arguments.complete() && allRead);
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

    /** The directive that wins for each setting. Multiple save lines are combined. */
    Map<String, Directive> effective() {
        Map<String, Directive> last = new LinkedHashMap<>();
        directives.forEach(line -> last.merge(line.key(), line, StartSettings::combine));
        return last;
    }

    /** The value that each setting would have, as far as it is known. */
    Map<String, String> values(Map<String, String> defaults, boolean includeUncertain) {
        Map<String, String> values = new HashMap<>(complete ? defaults : Map.of());
        effective().forEach((key, line) -> {
            values.remove(key);
            if (line.value() != null && (line.certain() || includeUncertain)) {
                values.put(key, line.value());
            }
        });
        return values;
    }

    Optional<String> value(String key) {
        return Optional.ofNullable(effective().get(key)).map(Directive::value);
    }

    private static Directive combine(Directive earlier, Directive later) {
        if (!later.key().equals("save") || "".equals(later.value())) {
            return later;
        } else if (earlier.value() == null || later.value() == null) {
            return later.unknown();
        }
        String value = (earlier.value() + " " + later.value()).strip();
        return new Directive(later.key(), value, later.line(), later.place(), earlier.certain() && later.certain());
    }
}
