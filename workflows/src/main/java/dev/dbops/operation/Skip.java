package dev.dbops.operation;

/** A step that the plan found no need for. */
public record Skip(String name, String reason) implements Step {
    @Override
    public Outcome run(Run run) {
        return Outcome.skipped(reason);
    }
}
