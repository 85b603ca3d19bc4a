package dev.dbops.engine.sentinel;

import static dev.dbops.cluster.HazardCode.BLOCKS_WRITES;
import static dev.dbops.cluster.HazardCode.DATA_LOSS;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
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
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Validates new Redis settings before they are stored, by checking the configuration that the server would read at its next start. */
record DraftCheck(PodExec member, RedisCli cli) {
    /** Runs redis-server on a test file. The caller ends that file with an invalid line, so Redis exits before it opens any file or port. */
    private static final String TRY = """
            server=$(command -v "$1" || command -v redis-server || command -v valkey-server) || exit 0
            limit=$(command -v timeout) && limit="$limit 10"
            $limit "$server" "$drafts/redis.conf" 2>&1 || true
            """;

    private static final Set<String> PERSISTENCE = Set.of("appendonly", "save", "shutdown-on-sigterm");
    private static final String END = "dbops-end-of-check";
    private static final Pattern PARSE_ERROR = Pattern.compile("at line (\\d{1,6})\\R>>> '.*'\\R(.*)");

    void parse(List<FileDiff> files, List<SettingDiff> edits) {
        Server server = Server.ask(member.state(), member.pod(), cli);
        NextPod next = NextPod.of(member.state());
        for (FileDiff file : files) {
            FileRef ref = file.ref();
            next = next.with(new NextPod.Source(ref.secret(), ref.configMap()), ref.name(), file.after());
        }
        StartFiles sources = StartFiles.of(
                next, member.container(), StartSettings.filesIn(member.state(), member.pod(), member.container()));
        StartSettings start = StartSettings.of(sources, server.info().text("config_file"), false);
        List<Directive> all = new ArrayList<>(start.directives());
        for (FileDiff file : files) {
            List<Directive> own =
                    sources.withIncludes(Directive.inFile(file.ref().name(), file.after(), true));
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
        requireReadable(all, server.program());
    }

    /** Returns the hazards of the new Redis settings. Data loss from restarting several members is checked later, when their pods are evicted. */
    List<Hazard> hazards(List<SettingDiff> edits) {
        Map<String, String> wanted = new HashMap<>();
        for (SettingDiff edit : edits) {
            String value = edit.after() != null ? edit.after() : Defaults.KNOWN.get(edit.key());
            if (value != null) {
                wanted.put(edit.key(), value);
            }
        }
        if (wanted.keySet().stream().noneMatch(key -> Defaults.KNOWN.containsKey(key) || PERSISTENCE.contains(key))) {
            return List.of();
        }
        ServerDetails now = ServerDetails.ask(member.state(), member.pod(), cli);
        int size = member.state().replicas();
        String remedy = "choose another value";
        boolean restartsAlone = size == 1
                && now.server().isPrimary()
                && edits.stream().anyMatch(edit -> !edit.effect().live());
        List<Hazard> hazards = new ArrayList<>();
        now.server().capacity().under(wanted, "Redis would have", remedy).ifPresent(hazards::add);
        long needed = RedisValues.amount(wanted.getOrDefault("min-replicas-to-write", ""))
                .orElse(-1L);
        boolean ownReplicas = now.server().isPrimary() || size > 1; // the replicas may be in another workload
        if (ownReplicas && needed >= Math.max(size, now.server().info().number("connected_slaves") + 1)) {
            hazards.add(
                    BLOCKS_WRITES.of("min-replicas-to-write " + needed + " is more replicas than there are", remedy));
        }
        Optional<String> unloaded = new NextStart(now, wanted, Optional.empty(), List.of()).unloaded();
        if (restartsAlone && unloaded.isPresent()) {
            hazards.add(DATA_LOSS.of(
                    now.name() + " " + unloaded.get(), "turn on Redis persistence (appendonly or save) first"));
        }
        Map<String, String> after = new HashMap<>(now.settings());
        after.putAll(wanted);
        if (persists(now.settings()) && !persists(after)) {
            hazards.add(DATA_LOSS.of(
                    "with these values, Redis would no longer save its data when its pod stops",
                    "keep appendonly or save turned on"));
        }
        return hazards;
    }

    private static boolean persists(Map<String, String> settings) {
        List<String> onSigterm =
                List.of(settings.getOrDefault("shutdown-on-sigterm", "").split(" "));
        boolean snapshots = settings.getOrDefault("save", "").matches("(?s).*\\d.*") || onSigterm.contains("save");
        return settings.getOrDefault("appendonly", "").equalsIgnoreCase("yes")
                || (snapshots && !onSigterm.contains("nosave"));
    }

    private static void requireIncludes(List<Directive> lines) {
        for (Directive line : lines) {
            if (line.key().equals(StartFiles.UNREAD) && line.value() != null) {
                throw new Refusal("Redis would not start: " + line.place() + " includes a file that cannot be read");
            }
        }
    }

    private static void requireApplies(SettingDiff edit, StartSettings start) {
        Directive last = start.effective().get(RedisValues.canonical(edit.key()));
        String after = edit.after();
        String applied = last != null && last.certain() ? last.value() : null;
        if (after != null && last != null && applied != null && !RedisValues.same(edit.key(), after, applied)) {
            throw new Refusal(edit.key() + " is also set in " + last.place()
                    + ", which would override this file at the next start; change it there");
        }
    }

    /** Fails if redis-server rejects a line. Skips logfile, since parsing it creates the file, and dir, which a startup script may create. */
    private void requireReadable(List<Directive> all, String program) {
        List<Directive> tried = all.stream()
                .filter(line -> line.value() != null && line.certain())
                .filter(line -> !line.name().matches("logfile|dir|include|replicaof"))
                .toList();
        String text = tried.stream().map(line -> line.line() + "\n").collect(joining()) + END + "\n";
        Matcher error = PARSE_ERROR.matcher(member.withFiles(Map.of("/redis.conf", text), TRY, List.of(program)));
        if (error.find() && Integer.parseInt(error.group(1)) <= tried.size()) {
            Directive line = tried.get(Integer.parseInt(error.group(1)) - 1);
            String why = error.group(2);
            boolean isSetting = !line.key().isEmpty() && !why.startsWith("Bad directive");
            throw new Refusal(
                    "Redis rejected " + (isSetting ? line.toString() : line.place()) + ": " + Redactor.line(why));
        }
    }
}
