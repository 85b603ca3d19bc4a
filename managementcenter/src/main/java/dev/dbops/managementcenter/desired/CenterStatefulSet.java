package dev.dbops.managementcenter.desired;

import dev.dbops.managementcenter.LoginStep;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import dev.dbops.managementcenter.spec.Persistence;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;

/**
 * The StatefulSet of one pod.
 *
 * @param admin empty where dbops creates no administrator
 * @param assignsUsers whether the cluster gives each pod its user id, as OpenShift does
 */
public record CenterStatefulSet(
        Owner owner,
        Inputs inputs,
        Login login,
        Optional<AdminPassword> admin,
        Optional<StatefulSet> live,
        boolean assignsUsers) {
    static final String PORT_NAME = "mancenter-port";
    private static final long NOBODY = 65534;
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    public StatefulSet statefulSet(LoginStep step) {
        ManagementCenterSpec spec = owner.spec();
        ObjectMeta metadata = owner.metadata(spec.annotations());
        metadata.getAnnotations().put(Login.ANNOTATION, login.noteFor(step));
        // The files and the licence are read only at the start, so a change to them must change the template.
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
        String health = spec.externalConnectivity().rootPath().replaceFirst("/$", "") + "/health";
        return new ContainerBuilder()
                .withName("management-center")
                .withImage(spec.image())
                .withImagePullPolicy(spec.imagePullPolicy())
                .addNewPort()
                .withName(PORT_NAME)
                .withContainerPort(8080)
                .withProtocol("TCP")
                .endPort()
                .withEnv(Environment.of(spec, login, admin, step))
                .withResources(JSON.convertValue(spec.resources(), ResourceRequirements.class))
                .withVolumeMounts(mount(Volume.NAME, "/data"), mount("tmp-vol", "/tmp"), mount("config", "/config"))
                .withLivenessProbe(probe().withNewHttpGet()
                        .withPath(health)
                        .withPort(new IntOrString(8081))
                        .endHttpGet()
                        .build())
                .withReadinessProbe(probe().withNewTcpSocket()
                        .withPort(new IntOrString(8080))
                        .endTcpSocket()
                        .build())
                .withSecurityContext(restricted())
                .build();
    }

    private static ProbeBuilder probe() {
        return new ProbeBuilder()
                .withInitialDelaySeconds(10)
                .withTimeoutSeconds(10)
                .withPeriodSeconds(10)
                .withSuccessThreshold(1)
                .withFailureThreshold(10);
    }

    private static SecurityContext restricted() {
        return new SecurityContextBuilder()
                .withRunAsNonRoot(true)
                .withReadOnlyRootFilesystem(true)
                .withPrivileged(false)
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .build();
    }

    private static VolumeMount mount(String volume, String path) {
        return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
    }
}
