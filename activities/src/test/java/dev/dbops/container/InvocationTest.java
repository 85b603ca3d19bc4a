package dev.dbops.container;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.Scripts;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvocationTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "patroni",
                "set -e\n# it's time\nexec /usr/bin/patroni /etc/p.yml",
                "mkdir -p /data && A=$(hostname -i | cut -d' ' -f1) \"patroni\" p.yml 2>&1 | tee log",
                "exec /usr/bin/python3 -u /usr/local/bin/patroni p.yml",
                "python3 -m patroni p.yml",
                "as='setpriv --reuid nobody --regid nogroup --clear-groups'; exec $as patroni p.yml",
                "exec dumb-init -c -- gosu postgres env -u X A=1 \\\n  patroni p.yml",
                "exec chpst -u postgres nice -n 5 patroni p.yml",
                "su postgres -c 'patroni p.yml'",
                "if [ -f p.yml ]; then patroni p.yml & fi; wait",
                "case $1 in\n db) exec patroni p.yml;;\nesac",
                "start() { patroni p.yml; }; start",
                "cat > p.yml <<-'END'\n\tname: it's\n\tEND\nexec patroni p.yml",
                "BIN=/usr/bin/patroni\nexec \"$BIN\" p.yml",
                "set -- patroni p.yml; exec \"$@\"",
                "/wait-for-it.sh etcd:2379 -- /docker-entrypoint.sh patroni p.yml"
            })
    void aProgramIsFoundBehindShellsAndLaunchers(String script) {
        assertThat(Containers.runs(shell(script), "patroni")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo waiting for patroni ; sleep 9",
                "# patroni runs elsewhere\nsleep 9",
                "echo 'done; patroni is next'",
                "echo \"one\npatroni two\"",
                "until nc -z patroni 8008; do sleep 1; done",
                "mkdir -p /etc/patroni && exec app --backend patroni",
                "exec gosu patroni app",
                "cat <<END\npatroni p.yml\nEND",
                "case $1 in\n patroni | spilo) echo db;;\nesac",
                "NAMES=(\n patroni\n)",
                "patroni() { echo; }",
                "app > patroni",
                "command -v patroni && patroni --version",
                "kubectl exec pg-0 -- patroni p.yml",
                "patronictl list"
            })
    void aMentionIsNotARun(String script) {
        assertThat(Containers.runs(shell(script), "patroni")).isFalse();
    }

    @Test
    void argumentsAloneAreTakenAsTheEntryPointWouldTakeThem() {
        assertThat(Invocation.of(new ContainerBuilder()
                        .withArgs("-c", "etcd --name 'a b'")
                        .build()))
                .contains(new Invocation("etcd", List.of("--name", "a b")));
        assertThat(Invocation.of(new ContainerBuilder().withArgs("etcd", "a; b").build()))
                .containsExactly(new Invocation("etcd", List.of("a; b")));
    }

    @Provide
    Arbitrary<String> scripts() {
        return Arbitraries.of(
                        " ",
                        "\n",
                        ";",
                        "|",
                        "&",
                        "(",
                        ")",
                        "$(",
                        "${",
                        "}",
                        "'",
                        "\"",
                        "`",
                        "\\",
                        "#",
                        "<<",
                        ">",
                        "=",
                        "a",
                        "$a",
                        "a=",
                        "exec ",
                        "eval ",
                        "sh -c ",
                        "patroni ")
                .list()
                .ofMaxSize(14)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1", tries = 1000)
    void whateverFollowsAProgramItIsStillFound(@ForAll("scripts") String rest) {
        assertThat(Containers.runs(shell("etcd\n" + rest), "etcd")).isTrue();
    }

    @Property(seed = "2", tries = 1000)
    void quotedTextIsOneArgumentAndRunsNothing(@ForAll("scripts") String text) {
        assertThat(Invocation.of(shell("echo " + Scripts.quote(text))))
                .hasSize(2)
                .endsWith(new Invocation("echo", List.of(text)));
    }

    private static Container shell(String script) {
        return new ContainerBuilder()
                .withCommand("/bin/bash", "-ec")
                .withArgs(script)
                .build();
    }
}
