package dev.dbops.e2e.reconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.dsl.Resource;
import org.junit.jupiter.api.Test;

/** MySQL takes time_zone as a variable, and will not start with it as an option. */
class StoppedGroupSettingsTest {
    @Test
    void mendingAFileThatNoMemberStartsWithFormsTheGroupAndIsNeverUndone() {
        try (Lab lab = new Lab()) {
            lab.with("mysql", Lab.manifest("mysql"));
            Resource<ConfigMap> files =
                    Lab.API.configMaps().inNamespace(lab.namespace).withName("mysql-settings");
            lab.dbops("stop", "mysql").expect(0);
            files.edit(map -> {
                map.getData()
                        .compute("my.cnf", (name, text) -> text.replace("[mysqld]\n", "[mysqld]\ntime_zone=+01:00\n"));
                return map;
            });
            lab.dbops("start", "mysql", "--member-timeout", "40s").expect(1);

            String id = lab.dbops("reconfigure", "mysql", "--unset", "time_zone", "-o", "json")
                    .expect(0)
                    .json()
                    .path("id")
                    .asText();

            assertThat(lab.describe("mysql").components().get(0).problem()).isNull();
            lab.byId("undo", id).expect(2);
            assertThat(files.get().getData().get("my.cnf")).doesNotContain("time_zone");
        }
    }
}
