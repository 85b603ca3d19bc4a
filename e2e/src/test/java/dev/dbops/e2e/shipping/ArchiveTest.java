package dev.dbops.e2e.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked outside the checkout under a path with spaces, as worker, command line and library. */
class ArchiveTest {
    @TempDir
    static Path outside;

    private static Lab lab;
    private static Path home;
    private static Map<String, String> env;
    private static Process worker;

    @BeforeAll
    static void unpack() throws IOException {
        lab = Lab.withOwnTaskQueue();
        lab.apply(Lab.manifest("patroni"));
        home = Files.createDirectory(outside.resolve("my tools"));
        Path links = Files.createDirectory(outside.resolve("links"));
        env = Map.of(
                "DBOPS_TASK_QUEUE",
                lab.namespace,
                "XDG_CACHE_HOME",
                outside.resolve("my cache").toString(),
                "PATH",
                links + ":" + System.getenv("PATH"),
                "CHECKOUT",
                Shell.ROOT.toString(),
                "NS",
                lab.namespace);
        sh("mvn -B -q -f \"$CHECKOUT/pom.xml\" -Dquick -Dmaven.test.skip -pl dist -am package")
                .expect(0);
        sh("tar -xzf \"$CHECKOUT\"/dist/target/dbops-*.tar.gz --strip-components=1")
                .expect(0);
        Files.createSymbolicLink(links.resolve("dbops"), Path.of("../my tools/bin/dbops"));
        Files.createSymbolicLink(links.resolve("kubectl-dbops"), home.resolve("bin/kubectl-dbops"));

        Path log = outside.resolve("worker.log");
        ProcessBuilder builder = new ProcessBuilder(links.resolve("dbops").toString(), "worker")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(env);
        worker = builder.start();
        Shell.eventually(() -> assertThat(log).content().contains("Ready: task queue"));
        lab.awaitHealthy("pg");
    }

    @AfterAll
    static void stop() {
        if (worker != null) {
            worker.destroyForcibly();
        }
        lab.close();
    }

    @Test
    void asAKubectlPluginItMovesThePrimary() {
        movesThePrimary("kubectl dbops switchover pg -n $NS");
    }

    @Test
    void javaExampleMovesThePrimary() {
        assertThat(movesThePrimary("java -cp 'lib/*' examples/Switchover.java $NS pg"))
                .contains("Succeed 1/1");
    }

    @Test
    void temporalExampleMovesThePrimary() {
        assertThat(movesThePrimary("examples/switchover.sh $NS pg")).contains("\"phase\":\"Succeed\"");
    }

    @Test
    void workerRefusesPlainJsonAsStrictlyAsTheCommandLineWould() {
        Map.of(
                        "{\"target\":{\"cluster\":\"pg\"},\"candidate\":\"pg-1\"}", "has no field candidate",
                        "{\"target\":{\"cluster\":\"p g\"}}", "not a valid cluster name",
                        "{}", "has no target")
                .forEach((request, reason) -> assertThat(
                                sh("temporal workflow execute --type Switchover -t $NS -i '" + request + "'")
                                        .expect(1)
                                        .all())
                        .contains(reason));
    }

    @Test
    void oneHelpListsEveryVerbAndCompletionKnowsTheirFlags() {
        assertThat(sh("dbops --version").expect(0).out()).matches("dbops \\d+\\.\\d+\\.\\d+.*\n");
        assertThat(sh("dbops --help").expect(0).out())
                .contains("\n  switchover ", "\n  worker ", "\n  dev ", "\n  replay ", "\n  doctor ");
        assertThat(sh("""
                        source <(dbops completion)
                        COMP_WORDS=(dbops worker --namesp) COMP_CWORD=2 COMP_LINE='dbops worker --namesp'
                        _complete_dbops; echo "${COMPREPLY[@]}"
                        """).out()).isEqualTo("--namespaces\n");
    }

    /** From a plain path: Java 17 archives no class of a jar whose path has a space. */
    @Test
    void laterRunsLoadTheirClassesFromTheCache() {
        sh("cp -r . ../plain").expect(0);
        Shell.eventually(() -> assertThat(
                        sh("_JAVA_OPTIONS=-Xlog:class+load ../plain/bin/dbops --version | grep 'starter.Main '")
                                .out())
                .contains("shared objects file"));
    }

    @Test
    void withoutJavaItSaysWhatToInstall() {
        assertThat(sh("JAVA_HOME=\"$PWD\" dbops --version").expect(2).err()).contains("install Java 17 or later");
    }

    private static String movesThePrimary(String command) {
        String before = lab.primary("pg");
        String printed = sh(command).expect(0).out();
        assertThat(lab.primary("pg")).isNotEqualTo(before);
        return printed;
    }

    private static Shell.Result sh(String script) {
        return Shell.run(env, "", List.of("bash", "-c", "cd \"$0\"; " + script, home.toString()));
    }
}
