package dev.dbops.starter.manifest;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.Options;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The documents in all the files given with -f, and their validation errors. Every document is validated before any is applied. */
public record Manifests(List<Entry> entries, List<String> problems) {

    /** A valid document, and its file and line. */
    public record Entry(String position, String kind, Metadata metadata, Manifest manifest) {}

    /**
     * The command line's defaults for values that a manifest omits.
     *
     * @param kinds the supported kinds
     * @param givenNamespace the value of -n
     * @param namespace the default namespace; lazy, because it reads the kubeconfig
     */
    public record Defaults(
            List<ManifestKind> kinds, Optional<String> givenNamespace, Supplier<String> namespace, Options options) {}

    /** Reads and validates the files. Continues after an invalid document or file, so that all errors are reported together. */
    public static Manifests read(List<String> sources, InputStream standardInput, Defaults defaults) {
        Manifests all = new Manifests(new ArrayList<>(), new ArrayList<>());
        for (String source : sources) {
            all.collectProblem(() -> {
                for (String path : ManifestFile.list(source)) {
                    all.collectProblem(() -> all.addAll(ManifestFile.read(path, standardInput), defaults));
                }
            });
        }
        if (all.entries.isEmpty() && all.problems.isEmpty()) {
            all.problems.add("there is no manifest in "
                    + Names.list(sources.stream().map(ManifestFile::title).toList()));
        }
        return all;
    }

    /** Returns an error for each document that would get the same operation id as a different, earlier document. */
    public List<String> clashes() {
        Map<String, Entry> owners = new HashMap<>();
        List<String> clashes = new ArrayList<>();
        for (Entry entry : entries) {
            List<Task> tasks = entry.manifest().tasks();
            Entry first = tasks.isEmpty()
                    ? entry
                    : owners.computeIfAbsent(entry.kind() + " " + tasks.get(0).id(), id -> entry);
            if (!first.manifest().tasks().equals(tasks)) {
                clashes.add(entry.position() + ": metadata.name: " + entry.metadata()
                        + " is also the name of another request, at " + first.position());
            }
        }
        return clashes;
    }

    private void addAll(ManifestFile file, Defaults defaults) {
        for (Field document : file.documents()) {
            collectProblem(() -> entries.add(read(document, defaults)));
        }
    }

    private void collectProblem(Runnable reading) {
        try {
            reading.run();
        } catch (Refusal refusal) {
            problems.add(String.valueOf(refusal.getMessage()));
        }
    }

    private static Entry read(Field document, Defaults defaults) {
        Field name = document.get("kind");
        List<String> known = defaults.kinds().stream().map(ManifestKind::kind).toList();
        if (!known.contains(name.text())) {
            throw name.error("dbops does not support the kind " + name.text() + "; it supports " + Names.list(known));
        }
        ManifestKind kind = defaults.kinds().get(known.indexOf(name.text()));
        document.only("apiVersion", "kind", "metadata", "spec", "status");
        Field version = document.get("apiVersion");
        if (!kind.apiVersions().contains(version.text())) {
            throw version.error(
                    "dbops does not support " + version.text() + "; it supports " + Names.list(kind.apiVersions()));
        }
        Metadata metadata = Metadata.read(document.get("metadata"), defaults.givenNamespace(), defaults.namespace());
        Manifest manifest = document.checked(() -> kind.read(document, metadata, defaults.options()));
        return new Entry(document.position(), kind.kind(), metadata, manifest);
    }
}
