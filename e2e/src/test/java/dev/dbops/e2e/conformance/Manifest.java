package dev.dbops.e2e.conformance;

import dev.dbops.e2e.Lab;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the manifests in e2e/clusters, with changes. Its data is on the volume "data". */
public record Manifest(String yaml) implements Subject.Deployer {
    public static Manifest of(String name) {
        return new Manifest(Lab.manifest(name));
    }

    /** On lab.local/IMAGE:1. */
    public Manifest on(String image) {
        return edit("lab\\.local/[-.\\w]+:1", "lab.local/" + image + ":1");
    }

    /** Replaces every match. Fails where the manifest has moved on, rather than deploying it unchanged. */
    public Manifest edit(String pattern, String replacement) {
        Matcher found = Pattern.compile(pattern).matcher(yaml);
        if (!found.find()) {
            throw new IllegalStateException("the manifest has no " + pattern);
        }
        return new Manifest(found.replaceAll(replacement));
    }

    @Override
    public void deploy(Lab lab, Optional<String> storageClass) {
        lab.apply(storageClass
                .map(name -> edit("accessModes:", "storageClassName: " + name + ", $0"))
                .orElseGet(() -> edit("  volumeClaimTemplates:\n(    .*\n)+", "")
                        .edit("volumes: \\[", "$0{name: data, emptyDir: {}}, "))
                .yaml());
    }
}
