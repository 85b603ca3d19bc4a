package dev.dbops.engine.mysql;

import org.jspecify.annotations.Nullable;

/** What the server in one pod turned out to be. */
sealed interface Server {
    String pod();

    /**
     * It is set up for a single-primary group, whether or not it is in one.
     *
     * @param bootstraps whether it would found a group of its own when it next starts replicating
     * @param complaint the last that its log has, while it is not online
     */
    record Grouped(
            String pod,
            Status status,
            int weight,
            boolean bootstraps,
            @Nullable String complaint) implements Server {}

    /**
     * It replicates in another way, or not at all.
     *
     * @param what ends a sentence that begins with the component's name
     * @param decisive whether that holds for the others too, whatever they say
     */
    record Other(String pod, String what, boolean decisive) implements Server {}

    /** It gave no answer; {@code forGood} where waiting will not bring one. */
    record Silent(String pod, String why, boolean forGood) implements Server {}
}
