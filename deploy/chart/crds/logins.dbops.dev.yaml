apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: logins.dbops.dev
spec:
  group: dbops.dev
  scope: Cluster
  names: {kind: Login, listKind: LoginList, plural: logins, singular: login}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: User, type: string, jsonPath: .spec.attestation.user.name}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: Tells the worker who is running one dbops command. Its name is the hash of a token that only the command has. It lasts ten minutes.
          type: object
          required: [spec]
          properties:
            spec:
              description: Set by dbops' admission webhook.
              type: object
              required: [attestation, gateway]
              properties:
                attestation: {type: object, x-kubernetes-preserve-unknown-fields: true, description: "The authenticated user, and the worker's signature."}
                gateway: {type: string, description: The API server's path to the worker.}
