package dev.dbops.managementcenter.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectDiffTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {ports: [{port: 80}]}      | {ports: [{port: 80, nodePort: 1}], ip: x} | true
            {limits: {cpu: "0.5"}}     | {limits: {cpu: 500m}}                     | true
            {labels: {a: b}}           | {labels: {a: b, theirs: c}}               | true
            {limits: {cpu: "0.5"}}     | {limits: {cpu: "1"}}                      | false
            {limits: {cpu: "0.5"}}     | {}                                        | false
            {replicas: 1}              | {replicas: 0}                             | false
            {ports: [{port: 80}]}      | {ports: []}                               | false
            {rules: [{host: a}]}       | {rules: [{host: a}, {host: b}]}           | false
            {selector: {a: b}}         | {selector: {a: b, c: d}}                  | false
            """)
    void defaultsAndOthersFieldsAreNotDrift(String desired, String live, boolean same) throws Exception {
        YAMLMapper yaml = new YAMLMapper();
        assertThat(ObjectDiff.matches(yaml.readTree(desired), yaml.readTree(live)))
                .isEqualTo(same);
    }
}
