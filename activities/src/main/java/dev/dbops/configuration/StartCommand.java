package dev.dbops.configuration;

import dev.dbops.container.Containers;
import dev.dbops.format.Syntax;
import io.fabric8.kubernetes.api.model.Container;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a container runs at startup: its command line, its environment, and the mounted scripts that those call. */
public record StartCommand(List<Text> texts) {
    private static final Pattern COPIES = Pattern.compile(
            "(^|[\\s;&|(/\"'])((cp|install|rsync)\\s|(cat|sed|awk|envsubst)\\s.*([^2&]>(?!&| */dev/)|\\btee\\s))");

    /** Matches calls to clients such as redis-cli or curl, whose flags could be mistaken for the database server's settings. */
    private static final Pattern CLIENT_CALL = Pattern.compile("\\b(\\w+-cli|curl|wget|kubectl)\\s[^;&|)`]*");

    /** A script, command line or variable. {@code place} names its source for messages, such as "the pod template". */
    record Text(String place, List<String> lines) {
        static Text of(String place, String text) {
            return new Text(place, Containers.scriptLines(text));
        }
    }

    /** A --flag in a container's start command. {@code value} is the next word, or empty if there is none. */
    public record Flag(String name, String value, String place) {}

    /** Collects the container's command line, its variables, and the mounted scripts that they refer to. */
    public static StartCommand of(Container container, List<MountedFile> mounted, Function<FileRef, String> read) {
        List<Text> texts = new ArrayList<>(List.of(Text.of("the pod template", Containers.commandLine(container))));
        container.getEnv().stream()
                .filter(env -> env.getValue() != null)
                .forEach(env -> texts.add(Text.of("the pod template's variable " + env.getName(), env.getValue())));
        List<MountedFile> unread = new ArrayList<>(mounted);
        unread.removeIf(file -> Syntax.ofFile(file.ref().name()).isPresent());
        for (int i = 0; i < texts.size(); i++) {
            for (MountedFile file : List.copyOf(unread)) {
                // Match the file name alone, since a script is often called after a cd, or through a variable.
                Pattern name = word("(\\S*/)?" + Pattern.quote(file.path().replaceFirst(".*/", "")));
                if (texts.get(i).lines().stream().anyMatch(name.asPredicate())) {
                    unread.remove(file);
                    FileRef ref = file.ref();
                    texts.add(Text.of("the script " + ref.name() + " of " + ref.holder(), read.apply(ref)));
                }
            }
        }
        return new StartCommand(texts);
    }

    /** Returns every --flag in the command line, variables and scripts. Any position counts, because scripts collect flags in variables. */
    public List<Flag> flags() {
        List<Flag> flags = new ArrayList<>();
        for (Text text : texts) {
            List<String> words = text.lines().stream()
                    .flatMap(line ->
                            Stream.of(CLIENT_CALL.matcher(line).replaceAll("").split("[\\s\"'=();]+")))
                    .toList();
            for (int i = 0; i < words.size(); i++) {
                if (words.get(i).matches("--\\w[\\w.-]*")) {
                    flags.add(new Flag(
                            words.get(i).substring(2), i + 1 < words.size() ? words.get(i + 1) : "", text.place()));
                }
            }
        }
        return flags;
    }

    /** Returns the name of the script or template with a command that copies this file or its directory, or empty if none does. */
    public Optional<String> copying(String path) {
        Pattern source = word(
                Pattern.quote(path) + "|" + Pattern.quote(path.replaceFirst("/[^/]*$", "")) + "(/|/\\.|/\\*\\S*)?");
        return texts.stream()
                .filter(text -> text.lines().stream()
                        .flatMap(line -> Stream.of(line.split(";|&&|\\|\\|")))
                        .anyMatch(COPIES.asPredicate().and(source.asPredicate())))
                .map(Text::place)
                .findFirst();
    }

    private static Pattern word(String pattern) {
        return Pattern.compile("(?<![^\\s\"'=(<`;&|])(" + pattern + ")(?![^\\s\"');`&|>])");
    }
}
