package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.format.Syntax;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The PostgreSQL parameters in Patroni's dynamic configuration. */
record PatroniConfiguration(PatroniApi api) implements DatabaseStore {
    @Override
    public String name() {
        return "Patroni's dynamic configuration";
    }

    @Override
    public String showCommand(PodExec member) {
        return member.kubectlExec() + " patronictl show-config";
    }

    /** Patroni reads bootstrap.dcs only once, but a Helm hook may reapply it, and dbops cannot detect such a hook. */
    @Override
    public String atNextDeploy() {
        return "will revert this change to " + name()
                + " if a hook writes the source's bootstrap.dcs there, as in Timescale's chart";
    }

    @Override
    public Syntax syntax() {
        return Syntax.POSTGRESQL;
    }

    @Override
    public Map<String, String> read(PodExec member) {
        Map<String, String> values = new HashMap<>();
        parameters(member).forEachEntry((name, value) -> values.put(name.toLowerCase(Locale.ROOT), value.asText()));
        return values;
    }

    @Override
    public void write(PodExec member, List<SettingDiff> edits) {
        Map<String, String> spellings = new HashMap<>();
        parameters(member).fieldNames().forEachRemaining(name -> spellings.put(name.toLowerCase(Locale.ROOT), name));
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        ObjectNode parameters = patch.withObject("/postgresql/parameters");
        for (SettingDiff edit : edits) {
            String name = spellings.getOrDefault(edit.key(), edit.key());
            String value = edit.after();
            if (value == null) {
                parameters.putNull(name);
            } else if (value.matches("0|-?[1-9]\\d{0,17}")) {
                parameters.put(name, Long.parseLong(value));
            } else {
                parameters.put(name, value);
            }
        }
        if (edits.stream().allMatch(edit -> edit.after() == null) && edits.size() == spellings.size()) {
            patch.withObject("/postgresql").putNull("parameters");
        }
        send(member, "PATCH", "/config", patch);
    }

    /** Makes the member read the configuration now, instead of after loop_wait. Any PATCH does that, even an empty one. */
    void wake(PodExec member) {
        send(member, "PATCH", "/config", JsonNodeFactory.instance.objectNode().putNull("dbops-wake-up"));
    }

    /** Safe to repeat: if no restart is pending, Patroni replies 503 and does nothing. */
    void restartIfPending(PodExec member) {
        send(member, "POST", "/restart", JsonNodeFactory.instance.objectNode().put("restart_pending", true));
    }

    int majorVersion(PodExec member) {
        String version =
                api.status(member.state(), member.pod()).at("/patroni/version").asText();
        return version.matches("\\d{1,3}\\..*") ? Integer.parseInt(version.substring(0, version.indexOf('.'))) : 0;
    }

    private JsonNode parameters(PodExec member) {
        return api.read(member.state(), member.pod(), "/config")
                .path("postgresql")
                .path("parameters");
    }

    private void send(PodExec member, String method, String path, JsonNode body) {
        int status = api.call(member.state(), member.pod(), method, path, body).status();
        String answer = "Patroni on " + member.name() + " answered " + status + " to " + method + " " + path;
        if (status == 400 || status == 401 || status == 403) {
            throw new PermanentFailure(answer);
        } else if (status != 200) {
            throw new IllegalStateException(answer);
        }
    }
}
