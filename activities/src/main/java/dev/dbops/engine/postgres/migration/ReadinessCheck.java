package dev.dbops.engine.postgres.migration;

import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Survey;
import dev.dbops.migrate.Migration;
import dev.dbops.platform.Poolers;
import dev.dbops.pooler.CutOverHold;
import dev.dbops.time.Durations;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Asks both clusters, and collects everything that stands in the way of a migration. It changes nothing. */
final class ReadinessCheck {
    final Findings findings = new Findings();
    final Side from;
    final Facts source;
    private final Migration migration;
    private List<ServiceMove> services = List.of();

    ReadinessCheck(Migration migration, Side from) {
        this.migration = migration;
        this.from = from;
        this.source = Facts.of(from);
        new ContentChecks(source, findings).ofSource();
    }

    /** Checks what can be checked before the new cluster exists. */
    void ofSourceAlone() {
        ofUnpairedSource();
        services = new ServiceChecks(from, findings).moves(Optional.empty(), migration.services(), null);
        findings.note(
                "checked-later",
                migration.to().name() + " is checked once it exists; if it is not ready, it is removed again and "
                        + from.name() + " stays as it is");
    }

    /** Checks a migration into an empty cluster, and returns that cluster's facts. */
    Facts into(Side to) {
        Facts target = Facts.of(to);
        ofUnpairedSource();
        if (to.state().system().equals(from.state().system())) {
            findings.mend(
                    to.name() + " has the same system identifier as " + from.name()
                            + ", so it is the same database or a copy of it",
                    "deploy an empty cluster");
        }
        requireNoRemains(target, to);
        ofHealth(to);
        new ContentChecks(source, findings).ofTarget(target);
        SettingChecks settings = new SettingChecks(findings);
        settings.ofEither(target, source.contents().size());
        settings.ofTarget(source, target);
        settings.ofGlobals(source, target);
        LoginChecks logins =
                new LoginChecks(new GlobalsCopy(source, target, target.globals().roleNames()), findings);
        logins.ofClients();
        logins.ofTls();
        logins.ofServers(source.databaseNames());
        services = new ServiceChecks(from, findings).moves(Optional.of(to), migration.services(), null);
        findings.note(
                "versions",
                "PostgreSQL " + source.major() + " goes to " + target.major() + ", with about "
                        + Quantities.formatBytes(source.bytes()) + " to copy");
        return target;
    }

    /** Checks what may have changed since the two were paired, and returns the standby's facts. */
    Facts ofPair(Pair pair) {
        Facts target = Facts.of(pair.standby());
        pair.damage().ifPresent(why -> findings.mend(why, "run dbops migrate " + from.name() + " --finish"));
        new ContentChecks(source, findings)
                .ofPair(pair.databases(), pair.record().origin(from.name()).databases());
        SettingChecks settings = new SettingChecks(findings);
        settings.ofEither(target, pair.databases().size());
        settings.ofGlobals(source, target);
        new LoginChecks(
                        new GlobalsCopy(
                                source,
                                target,
                                pair.record().origin(target.name()).roles()),
                        findings)
                .ofClients();
        services = new ServiceChecks(from, findings)
                .moves(
                        Optional.of(pair.standby()),
                        migration.services(),
                        pair.record().terms().services());
        return target;
    }

    /** Checks that the data will be safe on a cluster that is to get the clients. */
    void ofHealth(Side to) {
        Component surveyed = to.live().survey(to.snapshot());
        to.memberProblem()
                .ifPresent(why -> findings.mend(why, "wait until 'dbops describe " + to.name() + "' shows it healthy"));
        Survey survey = Objects.requireNonNull(surveyed.survey());
        survey.unsaved().entrySet().stream()
                .findFirst()
                .ifPresent(entry -> findings.mendOrAccept(
                        HazardCode.DATA_LOSS,
                        entry.getKey() + " " + entry.getValue(),
                        "give " + to.name() + " persistent volumes"));
        survey.writeProblem().ifPresent(why -> findings.mend(why, "see 'dbops describe " + to.name() + "'"));
    }

    /** Checks that the poolers can be paused, and that they will follow the Services. */
    void ofPoolers(CutOverHold hold) {
        ofRoutes(hold);
        hold.problems()
                .forEach(why ->
                        findings.mendOrAccept(HazardCode.CLIENTS_NOT_HELD, PauseResult.notHeld(why), "fix that"));
        if (migration.poolerHoldRequired()
                && (hold.pods().isEmpty() || !hold.problems().isEmpty())) {
            findings.mend(
                    "--require-pooler-hold is given, but " + from.name()
                            + " has no PgBouncer, or one that cannot be paused",
                    "annotate the cluster with " + Poolers.ANNOTATION + "=deployment/NAME, or leave that flag out");
        } else if (hold.pods().isEmpty()) {
            findings.note(
                    "outage",
                    "outage: no PgBouncer is paused, so at the cut-over writes fail for about two seconds, and every client is disconnected once");
        } else {
            findings.note(
                    "pooler",
                    "PgBouncer in " + Names.list(hold.pods())
                            + " will pause its clients during the cut-over, for at most "
                            + Durations.format(CutOverHold.LIMIT)
                            + (hold.sessionPooling()
                                    ? ", which under session pooling works only if they all disconnect"
                                    : "")
                            + "; other clients are disconnected once");
        }
    }

    void ofRoutes(CutOverHold hold) {
        hold.routesOtherThan(services.stream().map(ServiceMove::name).toList())
                .forEach(host -> findings.mendOrAccept(
                        HazardCode.CLIENTS_NOT_HELD,
                        "PgBouncer connects to " + host
                                + ", which is not moved, so its clients would stay with a fenced server",
                        "point it at a Service that is moved, or name that one with --service"));
    }

    List<ServiceMove> services() {
        return services;
    }

    private void ofUnpairedSource() {
        requireNoRemains(source, from);
        new SettingChecks(findings).ofEither(source, source.contents().size());
    }

    private void requireNoRemains(Facts facts, Side side) {
        List<String> databases = facts.contents().stream()
                .filter(Facts.Contents::ownSchema)
                .map(Facts.Contents::name)
                .toList();
        if (side.fenced()) {
            findings.mend(
                    side.name() + " is fenced by an earlier migration, so its data is out of date",
                    "use the cluster that has the clients, or a new one; 'Cleaning up by hand' in the documentation of dbops migrate shows how to lift the fence");
        } else if (!databases.isEmpty() || !facts.instance().ownRoles().isEmpty()) {
            findings.mend(
                    side.name() + " has the schema or the roles of an earlier migration",
                    "remove them, as 'Cleaning up by hand' in the documentation of dbops migrate shows");
        }
    }
}
