package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.starter.CommandReference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Keeps the manual in step with the source. With -Ddocs.update=true it first rewrites docs/cli.md. */
class CommandReferenceTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Path REFERENCE = ROOT.resolve("docs/cli.md");

    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern ANNOTATION = Pattern.compile("((?:[a-z-]+\\.)?dbops\\.dev/[a-z-]*)");

    @BeforeAll
    static void updateIfAsked() throws IOException {
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(REFERENCE, CommandReference.markdown());
        }
    }

    @Test
    void theReferenceMatchesTheCommandLine() {
        assertThat(REFERENCE)
                .as("docs/cli.md; run this test with -Ddocs.update=true to rewrite it")
                .hasContent(CommandReference.markdown());
    }

    @Test
    void everyRelativeLinkAndAnchorResolves() throws IOException {
        List<Path> pages = new ArrayList<>(files(ROOT.resolve("docs"), ".md"));
        pages.addAll(Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md")
                .map(ROOT::resolve)
                .toList());
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (String link : find(LINK, prose(page))) {
                if (!link.contains("://") && !resolves(page, link)) {
                    broken.add(ROOT.relativize(page) + ": " + link);
                }
            }
        }
        assertThat(broken).as("broken links").isEmpty();
    }

    @Test
    void theAnnotationsPageListsExactlyThoseInTheSource() throws IOException {
        Set<String> used = new TreeSet<>();
        for (String module : List.of("workflows", "activities", "managementcenter", "worker", "starter")) {
            for (Path source : files(ROOT.resolve(module + "/src/main"), ".java")) {
                used.addAll(find(ANNOTATION, Files.readString(source)));
            }
        }
        Set<String> listed = new TreeSet<>(find(ANNOTATION, Files.readString(ROOT.resolve("docs/annotations.md"))));

        assertThat(listed).isNotEmpty().containsExactlyInAnyOrderElementsOf(used);
    }

    private static boolean resolves(Path page, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target)) {
            return false;
        }
        return parts.length == 1
                || find(HEADING, prose(target)).stream()
                        .anyMatch(heading -> anchor(heading).equals(parts[1]));
    }

    /** The anchor that GitHub gives a heading. */
    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    /** The page without its code blocks, whose comments look like headings. */
    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static List<Path> files(Path directory, String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }
}
