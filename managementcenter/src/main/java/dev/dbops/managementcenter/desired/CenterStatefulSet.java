package dev.dbops.managementcenter.desired;

import dev.dbops.engine.Scripts;
import dev.dbops.managementcenter.LoginStep;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import dev.dbops.managementcenter.spec.Persistence;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;

/**
 * Builds Management Center's StatefulSet, which has one pod.
 *
 * @param admin empty if dbops creates no administrator
 * @param assignsUsers whether the Kubernetes cluster assigns each pod's user id, as OpenShift does
 */
public record CenterStatefulSet(
        Owner owner,
        Inputs inputs,
        Login login,
        Optional<AdminPassword> admin,
        Optional<StatefulSet> live,
        boolean assignsUsers) {
    static final String PORT_NAME = "mancenter-port";
    private static final String CONTAINER = Scripts.read(CenterStatefulSet.class, "container.yaml");
    private static final long NOBODY = 65534;
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    public StatefulSet statefulSet(LoginStep step) {
        ManagementCenterSpec spec = owner.spec();
        ObjectMeta metadata = owner.metadata(spec.annotations());
        metadata.getAnnotations().put(Login.ANNOTATION, login.annotationFor(step));
        // The config files and licence are read only at startup, so their hash in the pod template forces a restart.
        String readAtStart = Digest.of(inputs.digest(), spec.hazelcastClusters(), ConfigFiles.INIT_SCRIPT);
        return new StatefulSetBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withReplicas(1)
                .withNewSelector()
                .withMatchLabels(owner.selector())
                .endSelector()
                .withVolumeClaimTemplates(Volume.templates(owner, live))
                .withNewTemplate()
                .withNewMetadata()
                .withLabels(owner.labels())
                .addToAnnotations("dbops.dev/inputs", readAtStart)
                .endMetadata()
                .withSpec(pod(step))
                .endTemplate()
                .endSpec()
                .build();
    }

    private PodSpec pod(LoginStep step) {
        ManagementCenterSpec spec = owner.spec();
        PodSpecBuilder pod = new PodSpecBuilder(JSON.convertValue(spec.scheduling(), PodSpec.class))
                .withContainers(container(step))
                .withImagePullSecrets(spec.imagePullSecrets().stream()
                        .map(secret -> new LocalObjectReference(secret.name()))
                        .toList())
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(assignsUsers ? null : NOBODY)
                .withFsGroup(assignsUsers ? null : NOBODY)
                .endSecurityContext();
        pod.addNewVolume().withName("tmp-vol").withNewEmptyDir().endEmptyDir().endVolume();
        pod.addNewVolume()
                .withName("config")
                .withNewSecret()
                .withSecretName(owner.ref().name())
                .withDefaultMode(0644)
                .endSecret()
                .endVolume();
        Persistence persistence = spec.persistence();
        if (!persistence.enabled()) {
            pod.addNewVolume()
                    .withName(Volume.NAME)
                    .withNewEmptyDir()
                    .endEmptyDir()
                    .endVolume();
        } else if (!persistence.makesClaim()) {
            pod.addNewVolume()
                    .withName(Volume.NAME)
                    .withNewPersistentVolumeClaim(persistence.existingVolumeClaimName(), null)
                    .endVolume();
        }
        return pod.build();
    }

    private Container container(LoginStep step) {
        ManagementCenterSpec spec = owner.spec();
        Container container = JSON.unmarshal(CONTAINER, Container.class);
        container.setImage(spec.image());
        container.setImagePullPolicy(spec.imagePullPolicy());
        container.setEnv(Environment.of(spec, login, admin, step));
        container.setResources(JSON.convertValue(spec.resources(), ResourceRequirements.class));
        String health = spec.externalConnectivity().rootPath().replaceFirst("/$", "") + "/health";
        container.getLivenessProbe().getHttpGet().setPath(health);
        return container;
    }
}
