# The parts of the Operation CRD that do not come from the records. OperationSchema adds the rest.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: operations.dbops.dev
spec:
  group: dbops.dev
  scope: Namespaced
  names: {kind: Operation, listKind: OperationList, plural: operations, singular: operation, shortNames: [dbop]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Type, type: string, jsonPath: .spec.type}
        - {name: Cluster, type: string, jsonPath: .spec.cluster}
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Progress, type: string, jsonPath: .status.progress}
        - {name: Waits For, type: string, jsonPath: .status.hold.kind}
        - {name: By, type: string, jsonPath: .status.requestedBy}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Approved By, type: string, jsonPath: ".status.approvals[*].by", priority: 1}
        - {name: Overrides, type: string, jsonPath: .status.overrides, priority: 1}
        - {name: Id, type: string, jsonPath: .status.id, priority: 1}
        - {name: Message, type: string, jsonPath: .status.message, priority: 1}
      schema:
        openAPIV3Schema:
          description: One day-2 operation on a database. It runs once, and deleting it cancels it.
          type: object
          required: [spec]
          properties:
            spec:
              description: The request, which cannot be changed. A field that names types of operation is valid only for those.
              type: object
              required: [type, cluster]
              x-kubernetes-validations:
                - rule: self == oldSelf
                  message: an Operation's spec cannot change; create one with a new name
                - rule: has(self.requester)
                  message: no dbops serves this namespace; add it to the Helm value 'namespaces'
              properties:
                type: {type: string, description: The operation.}
                cluster: {type: string, description: "The database in this namespace, as 'dbops clusters' names it."}
                components: {type: array, items: {type: string}, description: "The components to act on. By default, all that the operation applies to."}
                options: {description: The options that all operations share.}
                requester:
                  description: The authenticated user, and the worker's signature. Set by dbops; leave it out.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                commandLine: {description: Set by the dbops command; leave it out.}
            status:
              description: The workflow's status, as 'dbops status -o json' prints it, with conditions. Only dbops writes it.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              # Without this, Flux would take a new Operation for a finished one.
              default: {observedGeneration: -1}
              properties:
                observedGeneration: {type: integer}
                deletedBy: {type: array, items: {type: string}, description: Who has asked to delete this resource before it ended.}
                conditions:
                  description: Succeeded, Finished and AwaitingApproval; also Reconciling and Stalled, for deploy tools.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      lastTransitionTime: {type: string, format: date-time}
