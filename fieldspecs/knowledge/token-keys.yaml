# The keys that the cluster fills into a service-account token Secret.
- token
- ca.crt
- namespace
# OpenShift adds this one.
- service-ca.crt
