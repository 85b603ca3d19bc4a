package dev.dbops.clients;

import java.util.List;

/**
 * Records that the plan said PgBouncer would be paused for a component. If the pause then fails, there is no switchover.
 *
 * @param pods the PgBouncer pods for which the plan had no warning
 * @param excused the kinds of obstacle that the plan warned about
 */
public record PlannedPause(String component, List<String> pods, List<String> excused) {}
