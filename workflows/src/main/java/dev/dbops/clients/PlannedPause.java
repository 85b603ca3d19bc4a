package dev.dbops.clients;

import java.util.List;

/**
 * Records that the plan told the user PgBouncer would be paused during a component's switchover. If PgBouncer then cannot be paused, dbops
 * does not switch over.
 *
 * @param pods the PgBouncer pods that the plan expected to be able to pause
 * @param excused the obstacles to pausing PgBouncer that the plan already warned about, which therefore do not stop the switchover
 */
public record PlannedPause(String component, List<String> pods, List<String> excused) {}
