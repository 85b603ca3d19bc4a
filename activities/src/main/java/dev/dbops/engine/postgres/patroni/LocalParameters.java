package dev.dbops.engine.postgres.patroni;

import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import java.util.Optional;

/** The parameters in Patroni's own configuration, which overrides both postgresql.conf and the dynamic one. */
record LocalParameters(PatroniApi api, PodExec member) {
    private static final String SPILO = "SPILO_CONFIGURATION";
    private static final String PATRONI = "PATRONI_CONFIGURATION";

    /** How to change the parameter, if it is set there. */
    Optional<String> remedy(String name) {
        return Optional.ofNullable(
                        api.localParameters(member.state(), member.pod()).get(name))
                .map(place -> remedy("postgresql.parameters." + name, place));
    }

    private String remedy(String key, String place) {
        Optional<MountedFile> mounted = member.files().stream()
                .filter(file -> file.path().equals(place))
                .findFirst();
        if (mounted.isPresent()) {
            return "change it there, with --file " + mounted.get().ref().name() + " and the key " + key;
        } else if (place.equals(PATRONI)) {
            return inVariable(key, PATRONI);
        } else if (place.equals("/home/postgres/postgres.yml")) {
            return "Spilo writes " + place + " as it starts, so " + inVariable(key, SPILO)
                    + " (with Zalando's operator, in spec.postgresql.parameters of its resource)";
        }
        return "no ConfigMap or Secret is mounted at " + place + ", so change " + key
                + " in whatever writes that file, then restart";
    }

    private static String inVariable(String key, String variable) {
        return "set " + key + " in the pod template's variable " + variable;
    }
}
