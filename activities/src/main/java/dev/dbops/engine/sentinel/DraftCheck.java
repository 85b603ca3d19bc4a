package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.NextPod;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Redactor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Judges new settings before they are stored, as the member's next start would read them. */
record DraftCheck(PodExec member, RedisCli cli) {
    /** The unknown last line makes the server stop at the end of the file, before it opens or binds anything. */
    private static final String TRY = """
            server=$(command -v "$1" || command -v redis-server || command -v valkey-server) || exit 0
            patience=$(command -v timeout) && patience="$patience 10"
            $patience "$server" "$drafts/redis.conf" 2>&1 || true
            """;

    private static final String END = "dbops-end-of-check";
    private static final Pattern OBJECTION = Pattern.compile("at line (\\d{1,6})\\R>>> '.*'\\R(.*)");

    void parse(List<FileDiff> files, List<SettingDiff> edits) {
        Server server = Server.parse(member.pod(), cli.ask(member.state(), member.pod(), Server.QUESTIONS));
        NextPod next = NextPod.of(member.state());
        for (FileDiff file : files) {
            next = next.with(
                    new NextPod.Source(file.ref().secret(), file.ref().configMap()),
                    file.ref().name(),
                    file.after());
        }
        StartFiles sources = StartFiles.of(
                next, member.container(), StartSettings.filesIn(member.state(), member.pod(), member.container()));
        StartSettings start = StartSettings.of(sources, server.info().text("config_file"), false);
        List<Directive> all = new ArrayList<>(start.directives());
        for (FileDiff file : files) {
            List<Directive> own = sources.following(Directive.inFile(file.ref().name(), file.after(), true));
            requireIncludes(own);
            List<String> read = all.stream().map(Directive::line).toList();
            if (read.containsAll(own.stream().map(Directive::line).toList())) {
                edits.stream()
                        .filter(edit -> file.ref().equals(edit.file()))
                        .forEach(edit -> requireApplies(edit, start));
            } else {
                own.stream().filter(line -> !read.contains(line.line())).forEach(all::add);
            }
        }
        requireReadable(all, server.info().has("valkey_version") ? "valkey-server" : "redis-server");
    }

    /** Whether a primary stays depends on the policy, so what only a restart of all members loses is judged at their eviction. */
    List<Hazard> hazards(List<SettingDiff> edits) {
        Map<String, String> wanted = new HashMap<>();
        edits.forEach(edit -> Optional.ofNullable(edit.after())
                .or(() -> Optional.ofNullable(Defaults.KNOWN.get(edit.key())))
                .ifPresent(value -> wanted.put(edit.key(), value)));
        if (wanted.keySet().stream().noneMatch(Defaults.KNOWN::containsKey)) {
            return List.of();
        }
        Answer now = Answer.ask(member.state(), member.pod(), cli);
        int size = member.state().replicas();
        String remedy = "choose another value";
        boolean restartsAlone =
                size == 1 && edits.stream().anyMatch(edit -> !edit.effect().live());
        return Stream.of(
                        Capacity.of(now.server().info()).under(wanted, "Redis would have", remedy),
                        RedisValues.amount(wanted.getOrDefault("min-replicas-to-write", ""))
                                .filter(replicas -> replicas >= size)
                                .map(replicas -> HazardCode.BLOCKS_WRITES.of(
                                        "min-replicas-to-write " + replicas + " is more replicas than there are",
                                        remedy)),
                        new NextStart(now, wanted, Optional.empty(), List.of())
                                .unloaded()
                                .filter(why -> restartsAlone)
                                .map(why ->
                                        HazardCode.DATA_LOSS.of(now.name() + " " + why, "have it save its data first")))
                .flatMap(Optional::stream)
                .toList();
    }

    private static void requireIncludes(List<Directive> lines) {
        lines.stream()
                .filter(line -> line.key().equals(StartFiles.UNREAD) && line.value() != null)
                .findFirst()
                .ifPresent(line -> {
                    throw new Refusal(
                            "Redis would not start: " + line.place() + " includes a file that cannot be read");
                });
    }

    private static void requireApplies(SettingDiff edit, StartSettings start) {
        Directive last = start.effective().get(RedisValues.canonical(edit.key()));
        String after = edit.after();
        if (after != null
                && last != null
                && last.certain()
                && last.value() != null
                && !RedisValues.same(edit.key(), after, last.value())) {
            throw new Refusal(edit.key() + " is also set in " + last.place()
                    + ", which would override this file at the next start; change it there");
        }
    }

    /** Reading the name of a log file creates it, and a directory may be one that the start script makes. */
    private void requireReadable(List<Directive> all, String program) {
        List<Directive> tried = all.stream()
                .filter(line -> line.value() != null && line.certain())
                .filter(line -> !line.name().matches("logfile|dir|include|replicaof"))
                .toList();
        String text = tried.stream().map(line -> line.line() + "\n").collect(joining()) + END + "\n";
        Matcher objection = OBJECTION.matcher(member.withFiles(Map.of("/redis.conf", text), TRY, List.of(program)));
        if (objection.find() && Integer.parseInt(objection.group(1)) <= tried.size()) {
            Directive line = tried.get(Integer.parseInt(objection.group(1)) - 1);
            String why = objection.group(2);
            boolean isSetting = !line.key().isEmpty() && !why.startsWith("Bad directive");
            throw new Refusal(
                    "Redis says of " + (isSetting ? line.toString() : line.place()) + ": " + Redactor.line(why));
        }
    }
}
