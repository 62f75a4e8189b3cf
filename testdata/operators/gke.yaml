apiVersion: cloud.google.com/v1
kind: BackendConfig
metadata: {name: shop}
spec:
  iap:
    oauthclientCredentials:
      secretName: subject # Secret
      clientSecret: subject # stays
  cdn:
    signedUrlKeys:
    - keyName: subject # stays
      secretName: subject # Secret
---
apiVersion: networking.gke.io/v1
kind: GCPBackendPolicy
metadata: {name: shop}
spec:
  default:
    iap:
      oauth2ClientSecret:
        name: subject # Secret
