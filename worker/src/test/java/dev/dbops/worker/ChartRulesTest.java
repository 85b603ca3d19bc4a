package dev.dbops.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.activities.doctor.Permission;
import dev.dbops.activities.doctor.Permission.Purpose;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChartRulesTest {
    @ParameterizedTest
    @EnumSource
    void theChartGrantsExactlyWhatDoctorChecks(Purpose purpose) throws IOException {
        String name = purpose.name().toLowerCase(Locale.ROOT).replace('_', '-');
        PolicyRule[] rules =
                new YAMLMapper().readValue(new File("../deploy/chart/rules/" + name + ".yaml"), PolicyRule[].class);

        List<String> granted = Stream.of(rules)
                .flatMap(rule -> rule.getApiGroups().stream()
                        .flatMap(group -> rule.getResources().stream()
                                .map(resource -> new Permission(purpose, group, resource, rule.getVerbs()))))
                .flatMap(ChartRulesTest::eachVerb)
                .toList();

        assertThat(granted)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Permission.ALL.stream()
                        .filter(permission -> permission.purpose() == purpose)
                        .flatMap(ChartRulesTest::eachVerb)
                        .toList());
    }

    private static Stream<String> eachVerb(Permission permission) {
        return permission.verbs().stream().map(verb -> verb + " " + permission.title());
    }
}
