image:
  repository: ""          # required: where you pushed the image that `mvn -Pimage package` builds
  tag: ""                 # default: the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: null            # default: 2 with temporal.address; otherwise there can be only one
taskQueue: dbops          # one for each release, even in one Kubernetes cluster; `dbops --task-queue` selects the release

# One of these two is required. The worker can read every Secret and exec into every pod of a namespace that it serves.
namespaces: []            # each gets a Role, and the worker refuses the rest
allNamespaces: false      # a ClusterRole instead, which covers kube-system too and amounts to cluster-admin

watch: false              # acts on the annotations dbops.dev/rollout: auto and dbops.dev/drain: auto

operations:
  enabled: true           # the Operation resource, and the command line through Kubernetes; needs Kubernetes 1.29
  required: false         # changes nothing for a run started directly in Temporal; always so without temporal.address
  keep: 30d               # then a finished Operation is deleted, unless a deploy tool manages it
  loginGroups: [system:authenticated] # who may use the command line at all; RBAC then decides each request
  tls:                    # the webhook's certificate. By default, Helm generates one and keeps it.
    secretName: ""        # your own instead: tls.crt for NAME.NAMESPACE.svc, and an RSA tls.key
    caBundle: ""          # its authority's certificate, in PEM
    evictionToken: ""     # and 32 random characters, by which the worker knows the API server's calls about evictions

temporal:
  address: ""             # HOST:PORT of a Temporal service. If empty, Temporal's own server runs in the worker's pod.
  server:                 # that server
    image: temporalio/temporal:1.7.0
    storage: 8Gi
    storageClassName: ""  # default: the cluster's default class. SQLite needs a block device, not NFS.
    retention: 30d
    resources:
      requests: {cpu: 100m, memory: 512Mi}
      limits: {memory: 1Gi}
  namespace: default
  apiKey:                 # turns TLS on
    secretName: ""
    key: api-key
  tls:
    enabled: false        # implied by any of the three below
    serverName: ""
    caSecretName: ""      # a Secret with ca.crt, for a private authority
    clientSecretName: ""  # a Secret with tls.crt and tls.key (PKCS #8), for mutual TLS

webhook:                  # told when an approval is awaited, and when an operation ends
  secretName: ""          # a Secret that holds its address
  key: url

kubeblocks:
  enabled: false          # grants the rights on KubeBlocks' resources
cloudnativepg:
  enabled: false          # grants the rights on CloudNativePG's Clusters and Poolers
copies:
  enabled: false          # lets restore, backup --verify and migrate --image create and delete workloads and PVCs
  retainedVolumes: false  # lets dbops have a scratch volume deleted where its StorageClass retains volumes; takes a ClusterRole
managementCenters:
  enabled: false          # runs ManagementCenter resources, and grants the rights for that

rbac:
  create: true
  nodes: false            # for drain and dbops.dev/drain: auto, and for handovers to avoid cordoned nodes
  storageClasses: true    # expand reads them, which takes a ClusterRole even with `namespaces`
serviceAccount:
  create: true
  name: ""                # default: named as the worker is
  annotations: {}

resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {memory: 512Mi}
podDisruptionBudget:
  enabled: true

# Where the platform assigns the ids, as OpenShift does, set runAsUser, runAsGroup and fsGroup to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}

podAnnotations:
  prometheus.io/scrape: "true"
  prometheus.io/port: "9090"
podLabels: {}
env: []
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
