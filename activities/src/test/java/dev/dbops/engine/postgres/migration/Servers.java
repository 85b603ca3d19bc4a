package dev.dbops.engine.postgres.migration;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.temporal.Payloads;

/** Builds the facts of a healthy server, with one thing changed at a time. */
final class Servers {
    static final String SCRAM_OF_PENCIL =
            "SCRAM-SHA-256$4096:W22ZaJ0SNY7soEsUEjb6gQ==$WG5d8oPm3OtcPnkdi4Uo7BkeZkBFzpcXkuLmtbsT4qY=:wfPLwcE6nTWhTAmQ7tl2KeoiWGPlZqQxSrmfPwDl2dU=";

    private static final String HEALTHY = """
            {"name": "%s", "reconfigure": "dbops reconfigure %1$s --set ", "version": %d, "addresses": ["%s"], "freeBytes": 1000000000,
             "instance": {"extensions": ["plpgsql"], "tablespaces": ["pg_default"], "locales": ["C", "en_US.utf8"], "backgroundWorkers": 1,
               "hba": [{"type": "host", "databases": ["all"], "users": ["all"], "address": "all", "method": "md5"}],
               "databases": [{"name": "postgres", "connectable": true, "bytes": 8000000, "tablespace": "pg_default",
                 "locale": {"encoding": "UTF8", "collate": "C", "ctype": "C", "provider": "c"}}]},
             "configuration": {"settings": {"wal_level": {"value": "logical"}, "max_replication_slots": {"value": "10"}, "max_wal_senders": {"value": "10"},
               "max_logical_replication_workers": {"value": "4"}, "max_worker_processes": {"value": "8"}, "max_connections": {"value": "100"},
               "max_wal_size": {"value": "1024MB"}, "TimeZone": {"value": "UTC"}, "ssl": {"value": "off"}}},
             "contents": [{"name": "postgres", "extensions": ["plpgsql"]}],
             "globals": {"roles": [{"name": "postgres", "superuser": true, "login": true}]}}
            """;

    private final ObjectNode json;

    private Servers(String name, int version, String address) {
        json = (ObjectNode) parse(HEALTHY.formatted(name, version, address));
    }

    static Servers source() {
        return new Servers("pg", 150_008, "10.0.0.1");
    }

    static Servers target() {
        return new Servers("new", 170_006, "10.0.0.2");
    }

    /** Sets the field at a JSON pointer, or appends to the array if the pointer ends in "-". The value's quotes are single. */
    Servers with(String pointer, String value) {
        int last = pointer.lastIndexOf('/');
        JsonNode node = parse(value.replace('\'', '"'));
        if (pointer.endsWith("/-")) {
            json.withArray(pointer.substring(0, last)).add(node);
        } else {
            (last == 0 ? json : json.withObject(pointer.substring(0, last))).set(pointer.substring(last + 1), node);
        }
        return this;
    }

    Servers role(String name, String hash) {
        return with("/globals/roles/-", "{'name': '" + name + "', 'login': true, 'password': '" + hash + "'}");
    }

    Servers client(String user) {
        return with("/instance/sessions/-", "{'user': '" + user + "', 'database': 'postgres', 'address': '10.0.9.9'}");
    }

    Facts facts() {
        return Payloads.json().convertValue(json, Facts.class);
    }

    private static JsonNode parse(String text) {
        try {
            return Payloads.json().readTree(text);
        } catch (JsonProcessingException mistake) {
            throw new IllegalArgumentException(text, mistake);
        }
    }
}
