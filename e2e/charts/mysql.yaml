global: {security: {allowInsecureImages: true}}
image: {registry: lab.local, tag: "1"}
auth: {rootPassword: lab-only-password}
