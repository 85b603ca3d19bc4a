package dev.dbops.engine.sentinel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.configuration.StartCommand;
import dev.dbops.engine.Scripts;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.Syntax;
import dev.dbops.spi.SettingsDriver.Source;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The configuration files that a Redis server read at startup, and would read again if its container restarted. They are often copies of the mounted
 * file, because Sentinel needs a writable one; a copy made by an init container lasts as long as the pod.
 */
record LoadedFiles(List<Loaded> files) {
    private static final String SCRIPT = Scripts.read(LoadedFiles.class, "loaded-files.sh");
    private static final String REPLACE =
            "cp -p \"$1\" \"$1.dbops\" && head -c \"$2\" >\"$1.dbops\" && [ \"$(wc -c <\"$1.dbops\")\" -eq \"$2\" ] && mv \"$1.dbops\" \"$1\"";

    enum State {
        FIXED,
        WRITABLE,
        /** The file is writable, and has lines added by CONFIG REWRITE, which override the files that it includes. */
        REWRITTEN
    }

    /** One configuration file that Redis loaded. {@code main} is false for a file that was loaded through an include. */
    record Loaded(boolean main, State state, String path) {
        /** Returns whether this is the mounted file at the given path, allowing for a wildcard in an include. */
        boolean is(String mounted) {
            return mounted.matches(
                    Pattern.quote(path.replaceAll("/(\\.?/)+", "/")).replace("*", "\\E[^/]*\\Q"));
        }
    }

    static LoadedFiles ask(PodExec member, RedisCli cli) {
        String included = member.startup().get().flags().stream()
                .filter(flag -> flag.name().equals("include"))
                .map(StartCommand.Flag::value)
                .collect(Collectors.joining("\n"));
        return parse(cli.ask(member.state(), member.pod(), "included=" + Scripts.quote(included) + "\n" + SCRIPT));
    }

    static LoadedFiles parse(String output) {
        return new LoadedFiles(output.lines()
                .map(line -> line.split(" ", 3))
                .filter(words -> words.length == 3)
                .map(words -> new Loaded(words[0].equals("main"), State.valueOf(words[1]), words[2]))
                .toList());
    }

    Source source(String mounted) {
        if (files.isEmpty()) {
            return Source.UNKNOWN;
        } else if (files.stream().anyMatch(file -> file.is(mounted))) {
            return Source.THIS_FILE;
        }
        return toKeep(mounted).isEmpty() ? Source.ANOTHER : Source.KEPT_COPY;
    }

    /** Returns the writable copies of a mounted redis.conf that Redis loaded. Unless they are updated too, a container restart brings back the old values. */
    List<Loaded> toKeep(String mounted) {
        String name = mounted.substring(mounted.lastIndexOf('/'));
        boolean included = files.stream()
                .anyMatch(
                        file -> file.is(mounted) || (!file.main() && file.path().endsWith(name)));
        return files.stream()
                .filter(file -> file.state() != State.FIXED && !file.is(mounted))
                .filter(file -> file.main()
                        ? !included || file.state() == State.REWRITTEN
                        : file.path().endsWith(name))
                .toList();
    }

    /** Writes the changes to the pod's copy of a Redis configuration file. Uses CONFIG REWRITE for the main file, which Sentinel also rewrites. */
    static void keep(PodExec member, RedisCli cli, Loaded file, List<SettingDiff> edits) {
        if (file.main()) {
            cli.call(member.state(), member.pod(), "CONFIG", "REWRITE")
                    .orFail("on " + member.name() + ", Redis could not write the settings to " + file.path()
                            + ", so a restart would lose them");
            return;
        }
        ConfigFile copy = ConfigFile.parse(Syntax.REDIS, member.script("cat \"$1\"", List.of(file.path())));
        for (SettingDiff edit : edits) {
            copy = edit.after() == null ? copy.without(edit.key()) : copy.with(edit.key(), edit.after());
        }
        String text = copy.text();
        member.script(REPLACE, List.of(file.path(), String.valueOf(text.getBytes(UTF_8).length)), text);
    }
}
