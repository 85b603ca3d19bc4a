package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Two databases of the Application shop, whose instance label Argo CD has overwritten with that name. */
class TrackingLabelTest extends SimulatedTest {
    private final StatefulSet orders = deployed("shop", "orders", "orders-db");
    private final StatefulSet users = deployed("shop", "users", "users-db");

    @Test
    void aDatabaseAnswersToItsNameInGitAndItsComponentsKeepTheirNames() {
        namespace.create(orders, users);

        assertThat(components("shop")).containsExactly("orders-db", "users-db");
        assertThat(components("orders")).containsExactly("orders-db");
        succeed("restart orders");
        assertThat(namespace.chronicle().departed()).containsExactlyInAnyOrder("orders-db-0", "orders-db-1");
    }

    @Test
    void bothNamesHaveOneQueue() {
        namespace.create(orders, users);
        namespace.hold("job");

        String first = detach("switchover orders");
        String second = detach("scale shop --component orders-db --replicas 3");

        awaitMessage(second, "waiting behind " + first);
        namespace.release("job");
        List.of(first, second).forEach(id -> watch(id, 0));
    }

    @Test
    void theNameInGitEscapesNoWindowOfTheApplication() {
        users.getMetadata().getAnnotations().put("dbops.dev/window", "never");
        namespace.create(orders, users);

        assertThat(refuse("restart orders --dry-run")).contains("fix the annotation dbops.dev/window");
    }

    @Test
    void aNameThatMeansOtherWorkloadsKeepsItsMeaningAndAnAmbiguousOneIsRefused() {
        namespace.create(orders, users, Manifests.proxy("orders", "web", 1), deployed("blog", "users", "readers-db"));

        assertThat(components("orders")).containsExactly("web");
        assertThat(refuse("restart users")).contains("blog", "shop", "name one of those");
    }

    private StatefulSet deployed(String application, String instance, String name) {
        namespace.create(Manifests.configuration(name));
        StatefulSet set = Manifests.database(application, name, 2);
        set.getMetadata().getLabels().put("app.kubernetes.io/component", "database");
        set.getSpec().getTemplate().getMetadata().getLabels().put("app.kubernetes.io/instance", instance);
        return set;
    }

    private List<String> components(String cluster) {
        return dbops("describe " + cluster)
                .json()
                .get("components")
                .valueStream()
                .map(each -> each.get("name").asText())
                .toList();
    }
}
