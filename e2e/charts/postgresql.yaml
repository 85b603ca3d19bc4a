global: {security: {allowInsecureImages: true}}
image: {registry: lab.local, tag: "1"}
auth: {postgresPassword: lab-only-password}
