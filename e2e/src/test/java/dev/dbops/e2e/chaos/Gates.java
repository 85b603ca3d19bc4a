package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a namespace's new pods from starting. */
record Gates(Lab lab) {
    /** The manifest with an init container that waits while this machine has a file of the pod's name. */
    String fit(String yaml) {
        String waiting = Variation.edit(
                yaml,
                "      containers:",
                "      initContainers: [{name: gate, image: 'lab.local/busybox:1', volumeMounts: [{name: gates, mountPath: /gates}],"
                        + " command: [sh, -c, 'trap exit TERM; while [ -e /gates/\\$HOSTNAME ]; do sleep 1; done']}]\n$0");
        return Variation.edit(
                waiting,
                "volumes: \\[",
                "$0{name: gates, hostPath: {path: " + folder() + ", type: DirectoryOrCreate}}, ");
    }

    void shut(String pod) {
        try {
            Files.writeString(folder().resolve(pod), "");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void open() {
        Shell.run("find", folder().toString(), "-type", "f", "-delete").expect(0);
    }

    private Path folder() {
        return Shell.ROOT.resolve("e2e/target/gates-" + lab.namespace);
    }
}
