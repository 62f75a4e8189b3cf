# The load balancer settings of Google Kubernetes Engine.
nameReference:
- kind: Secret
  fieldSpecs:
  - group: cloud.google.com
    kind: BackendConfig
    path: [spec/iap/oauthclientCredentials/secretName, spec/cdn/signedUrlKeys/secretName]
  # The password itself.
  - {group: cloud.google.com, kind: BackendConfig, path: spec/iap/oauthclientCredentials/clientSecret, action: ignore}
  - {group: networking.gke.io, kind: GCPBackendPolicy, path: spec/default/iap/oauth2ClientSecret/name}
