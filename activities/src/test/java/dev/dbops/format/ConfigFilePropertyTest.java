package dev.dbops.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ConfigFilePropertyTest {
    /** Each holds the setting "size", on a line of its own. */
    private static final Map<Syntax, String> SAMPLES = Map.of(
            Syntax.POSTGRESQL, "# Mémoire\nname = 'it''s'\n\tsize\t= 4MB  # why\nlast 1\n",
            Syntax.REDIS, "# Mémoire\nname \"a b\"\n\tsize\t4mb\nsave 60 1\nsave 10 5\n",
            Syntax.MYSQL, "# Mémoire\n[client]\nname=a\n\n[mysqld]\nskip-it\n\tsize\t= 4M # why\n!includedir /x\n",
            Syntax.INI, "; Mémoire\n[main]\nname = \"a\"\n\tsize\t= 4M ; why\nlast=1\n",
            Syntax.PROPERTIES, "# Mémoire\nname = a \\\n  b\n\tsize\t: 4M\nlast 1\n",
            Syntax.DOTENV, "# Mémoire\nname='a\nb'\nexport size=4M # why\nlast=\"1\"\n",
            Syntax.YAML, "# Mémoire 🐘\nname: |\n  a\n\nsize: 4M # why\nlast:\n    deep: [1, 2]\n",
            Syntax.JSON, "{\n\t\"name\": \"Mémoire 🐘\",\n\t\"size\": 4,\n\t\"last\": {\"deep\": [1, 2]}\n}\n",
            Syntax.TOML, "# Mémoire\nname = '''\na'''\n\tsize\t= 4 # why\n[last]\ndeep = [1, 2]\n");

    record Sample(Syntax syntax, String text) {
        ConfigFile file() {
            return ConfigFile.parse(syntax, text);
        }
    }

    @Provide
    Arbitrary<Sample> samples() {
        Arbitrary<Boolean> either = Arbitraries.of(true, false);
        return Combinators.combine(Arbitraries.of(Syntax.class), either, either, either)
                .as((syntax, crlf, mark, lastNewline) -> {
                    String text = lastNewline
                            ? SAMPLES.get(syntax)
                            : SAMPLES.get(syntax).stripTrailing();
                    return new Sample(syntax, (mark ? "\uFEFF" : "") + (crlf ? text.replace("\n", "\r\n") : text));
                });
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.of(
                        "a",
                        "7",
                        "1.5",
                        "GB",
                        " ",
                        "\t",
                        "'",
                        "\"",
                        "#",
                        ";",
                        "$",
                        "`",
                        "\\",
                        "=",
                        ":",
                        ",",
                        "[",
                        "}",
                        "-",
                        "é",
                        "🐘",
                        "\n",
                        "\r",
                        "\nlast = 2",
                        "true",
                        "\u2028")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1", tries = 1500)
    void aChangedValueReadsBackAndEveryOtherLineIsUnchanged(
            @ForAll("samples") Sample sample, @ForAll("values") String value) {
        String edited = setUnlessRefused(sample, "size", value);
        List<String> before = lines(sample.text());
        List<String> after = lines(edited);
        assertThat(after).hasSameSizeAs(before);
        for (int i = 0; i < before.size(); i++) {
            if (before.get(i).contains("size")) {
                assertThat(after.get(i).contains("why")).isEqualTo(before.get(i).contains("why"));
                assertThat(after.get(i).endsWith("\r")).isEqualTo(before.get(i).endsWith("\r"));
            } else {
                assertThat(after.get(i)).isEqualTo(before.get(i));
            }
        }
    }

    @Property(seed = "2", tries = 1500)
    void anAddedSettingReadsBackAndRemovingItLeavesTheOtherLines(
            @ForAll("samples") Sample sample, @ForAll("values") String value) {
        String edited = setUnlessRefused(sample, "fresh", value);
        if (sample.text().contains("\r\n")) {
            assertThat(edited.replace("\r\n", "")).doesNotContain("\n");
        }
        String removed =
                ConfigFile.parse(sample.syntax(), edited).without("fresh").text();
        assertThat(removed.stripTrailing()).isEqualTo(sample.text().stripTrailing());
    }

    @Property(seed = "3", tries = 300)
    void removingASettingRemovesOnlyItsLine(@ForAll("samples") Sample sample) {
        List<String> expected = new ArrayList<>(lines(sample.text()));
        expected.removeIf(line -> line.contains("size"));
        assertThat(lines(sample.file().without("size").text())).isEqualTo(expected);
    }

    @Property(seed = "4", tries = 1500)
    void aDamagedFileIsEditedOrRefusedButNeverCrashes(
            @ForAll("samples") Sample sample, @ForAll("values") String damage, @ForAll int position) {
        int at = Math.floorMod(position, sample.text().length());
        String text = sample.text().substring(0, at) + damage + sample.text().substring(at);
        try {
            ConfigFile file = ConfigFile.parse(sample.syntax(), text);
            assertThat(file.with("size", "9").get("size")).contains("9");
            assertThat(file.without("size").get("size")).isEmpty();
        } catch (FormatException refused) {
            assertThat(refused.getMessage()).doesNotContain("Mémoire");
        }
    }

    private static String setUnlessRefused(Sample sample, String key, String value) {
        try {
            String edited = sample.file().with(key, value).text();
            assertThat(ConfigFile.parse(sample.syntax(), edited).get(key)).contains(value);
            return edited;
        } catch (FormatException refused) {
            assertThat(mayRefuse(sample.syntax(), value))
                    .as(refused.getMessage())
                    .isTrue();
            return sample.text();
        }
    }

    private static boolean mayRefuse(Syntax syntax, String value) {
        boolean lineBreak = value.contains("\n") || value.contains("\r");
        return switch (syntax) {
            case POSTGRESQL, MYSQL -> lineBreak;
            case DOTENV -> lineBreak || value.contains("'");
            case INI -> lineBreak || !value.matches("[^\\s\"';#]+");
            case REDIS, PROPERTIES, YAML, JSON, TOML -> false;
        };
    }

    private static List<String> lines(String text) {
        return List.of(text.split("\n", -1));
    }
}
