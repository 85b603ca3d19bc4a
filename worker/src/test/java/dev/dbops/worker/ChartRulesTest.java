package dev.dbops.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.RbacRules;
import dev.dbops.managementcenter.kubernetes.ManagementCenters;
import dev.dbops.registry.Engines;
import dev.dbops.registry.Registry;
import dev.dbops.spi.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChartRulesTest {
    @Test
    void doctorChecksEveryFileOfRulesThatTheChartGrants() throws IOException {
        List<RbacRules> checked = Stream.concat(
                        Stream.of(
                                RbacRules.OWN,
                                ResourceOptions.RBAC_RULES,
                                List.of(
                                        ManagementCenters.RBAC_RULES,
                                        RbacRules.NODES,
                                        RbacRules.COPIES,
                                        RbacRules.COPY_VOLUMES)),
                        Registry.platforms(null, Engines::recognise).stream().map(Platform::rbacRules))
                .flatMap(List::stream)
                .toList();

        assertThat(checked)
                .extracting(rights -> rights.file() + ".yaml")
                .containsExactlyInAnyOrder(new File("../deploy/chart/rules").list());
        String template = Files.readString(Path.of("../deploy/chart/templates/_helpers.tpl"));
        assertThat(checked).allSatisfy(rights -> assertThat(template).contains("rules/" + rights.file() + ".yaml"));
        assertThat(checked)
                .allSatisfy(rights -> assertThat(rights.permissions()).isNotEmpty());
        assertThat(RbacRules.OWN.get(0).permissions())
                .extracting(RbacRules.Permission::title)
                .contains("statefulsets.apps", "pods/exec");
    }
}
