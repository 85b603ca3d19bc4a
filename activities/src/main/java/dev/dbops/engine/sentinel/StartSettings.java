package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.StartScript;
import dev.dbops.kubernetes.PodShell;
import io.fabric8.kubernetes.api.model.Container;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that Redis would have at its next start, in the order in which it reads them: its configuration file, then its flags.
 *
 * @param complete whether dbops found all the settings, so that any setting not listed has its default
 */
record StartSettings(StartFiles files, List<Directive> directives, boolean complete) {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /**
     * Works out Redis' settings at its next start from the pod template.
     *
     * @param loaded the configuration file that the running server was started with; empty for none
     * @param outdated whether the pod template has changed since then. If not, and the template names no file, {@code loaded} is used.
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

    /** Returns a function that reads a file in the pod and caches it. A "*" in the path is a wildcard, as in Redis' include directive. */
    static Function<String, Optional<String>> filesIn(ComponentState state, Pod pod, String container) {
        Map<String, Optional<String>> read = new ConcurrentHashMap<>();
        return wanted -> read.computeIfAbsent(wanted, path -> {
            String script = "IFS= path=" + Scripts.quote(path)
                    + "\nfor file in $path; do [ -f \"$file\" ] && head -c 1000000 \"$file\" && echo || exit 1; done";
            PodShell.Result result = Scripts.run(state, pod, container, "settings", script, LIMIT);
            return result.succeeded() ? Optional.of(result.output()) : Optional.empty();
        });
    }

    /** Returns the last directive for each setting, which is the one that Redis uses. Multiple "save" lines are combined. */
    Map<String, Directive> effective() {
        Map<String, Directive> last = new LinkedHashMap<>();
        directives.forEach(line -> last.merge(line.key(), line, StartSettings::combine));
        return last;
    }

    /** Returns the value of each Redis setting at the next start, omitting the settings whose values cannot be predicted. */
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

    /**
     * The arguments that redis-server would get at its next start.
     *
     * @param file the configuration file; empty for none
     * @param complete whether all arguments are known. An image's entrypoint script may add more.
     */
    record StartArguments(String file, List<Directive> flags, boolean complete) {
        private static final Pattern WHOLE_VARIABLE = Pattern.compile("\\$[{(]?(\\w+)(?:\\[[@*]]|:?-)?[})]?");

        /** Environment variables whose contents the Redis and Valkey images' entrypoint scripts append to the server's command line. */
        private static final List<String> EXTRA_FLAGS =
                List.of("REDIS_ARGS", "REDIS_EXTRA_FLAGS", "VALKEY_EXTRA_FLAGS");

        private record Word(@Nullable String text, boolean certain) {
            boolean isFlag() {
                return text != null && text.matches("(?s)--[a-z].*");
            }
        }

        /** Finds redis-server's arguments in the startup script. {@code loaded} is the running server's configuration file, or empty if none. */
        static StartArguments of(StartScript script, String loaded) {
            Container container = script.container();
            List<String> extra = EXTRA_FLAGS.stream()
                    .map(name -> "$" + name)
                    .filter(word -> container.getCommand().isEmpty()
                            && script.expand(word).isPresent())
                    .toList();
            List<StartArguments> starts = script.starts("(redis|valkey|keydb)-server").stream()
                    .map(Invocation::arguments)
                    .filter(words -> !words.contains("--sentinel"))
                    .map(words -> Stream.concat(words.stream(), extra.stream()).toList())
                    .map(words -> read(script, words, loaded))
                    .distinct()
                    .toList();
            if (starts.size() == 1) {
                return starts.get(0);
            } else if (starts.size() > 1) {
                return ofBranches(starts, loaded);
            }
            List<String> args = container.getArgs();
            boolean officialEntryPoint = container.getCommand().isEmpty()
                    && Containers.imageName(container).matches("redis|valkey")
                    && (args.isEmpty() ? loaded.isEmpty() : args.get(0).matches("--.*|.*\\.conf"));
            if (officialEntryPoint && extra.isEmpty()) {
                return read(script, args, loaded);
            }
            List<String> words = Stream.concat(
                            args.stream().dropWhile(word -> !word.matches("--[a-z].*")), extra.stream())
                    .toList();
            List<Directive> flags = read(script, words, loaded).flags();
            return new StartArguments(
                    loaded, flags.stream().map(Directive::uncertain).toList(), false);
        }

        /** Merges the arguments of several redis-server commands in one startup script. A flag that only some commands pass gets an unknown value. */
        private static StartArguments ofBranches(List<StartArguments> branches, String loaded) {
            List<String> files =
                    branches.stream().map(StartArguments::file).distinct().toList();
            List<Directive> flags = branches.stream()
                    .flatMap(branch -> branch.flags().stream())
                    .distinct()
                    .map(flag -> branches.stream().allMatch(one -> one.flags().contains(flag)) ? flag : flag.unknown())
                    .toList();
            boolean complete = branches.stream().allMatch(StartArguments::complete);
            return new StartArguments(files.size() == 1 ? files.get(0) : loaded, flags, complete);
        }

        private static StartArguments read(StartScript script, List<String> written, String loaded) {
            List<Word> words =
                    written.stream().flatMap(word -> expand(script, word)).toList();
            List<Word> leading =
                    words.stream().takeWhile(word -> !word.isFlag()).toList();
            String first = leading.isEmpty() ? "" : leading.get(0).text();
            boolean understood = first != null && (first.isEmpty() || first.startsWith("/"));
            boolean complete = understood && leading.size() <= 1;
            List<Directive> flags = new ArrayList<>();
            for (int at = leading.size(); at < words.size(); ) {
                List<Word> values = words.subList(at + 1, words.size()).stream()
                        .takeWhile(word -> !word.isFlag())
                        .toList();
                Directive flag = flag(words.get(at), values);
                // An unresolved shell variable after this flag's values could expand to more flags.
                int own = flag.name().equals("replicaof") ? 2 : 1;
                complete &= values.stream().skip(own).allMatch(word -> word.text() != null);
                flags.add(flag);
                at += 1 + values.size();
            }
            return new StartArguments(first != null && understood ? first : loaded, flags, complete);
        }

        private static Directive flag(Word name, List<Word> values) {
            String known = values.stream()
                    .takeWhile(word -> word.text() != null)
                    .map(word -> " \"" + String.valueOf(word.text()).replaceAll("[\\\\\"]", "\\\\$0") + "\"")
                    .collect(joining());
            Directive flag = Directive.of(
                    String.valueOf(name.text()).substring(2) + known, "the server's command line", name.certain());
            return values.isEmpty() || !known.isEmpty() ? flag : flag.unknown();
        }

        /** Expands one argument of redis-server. Flags that come from a shell variable are marked uncertain, since scripts often add them conditionally. */
        private static Stream<Word> expand(StartScript script, String word) {
            Matcher variable = WHOLE_VARIABLE.matcher(word);
            List<String> values = variable.matches() ? script.values(variable.group(1)) : List.of();
            if (values.stream().noneMatch(value -> value.matches("(?s)(.*\\s)?--[a-z].*"))) {
                return split(word).map(part -> new Word(script.expand(part).orElse(null), true));
            }
            return values.stream()
                    .filter(value -> !value.isEmpty() || word.contains("["))
                    .flatMap(value -> word.contains("[") ? split(value) : StartScript.words(value).stream())
                    .filter(part -> !isVariable(part, variable.group(1)))
                    .map(part -> new Word(script.expand(part).orElse(null), false));
        }

        /** Splits an argument such as "--maxmemory 1gb" into words, since Redis accepts a flag and its value as one argument. */
        private static Stream<String> split(String word) {
            return word.matches("(?s)--[a-z].*") ? StartScript.words(word).stream() : Stream.of(word);
        }

        private static boolean isVariable(String word, String name) {
            Matcher variable = WHOLE_VARIABLE.matcher(word);
            return variable.matches() && variable.group(1).equals(name);
        }
    }
}
