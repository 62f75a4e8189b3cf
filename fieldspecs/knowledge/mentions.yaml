# How to judge a string that holds an object's name and that no fieldspec explains. Paths are those of fieldspecs, and
# each also covers all that lies below it.

# These give something else its name. A name that stands here is not distinctive: a mention may mean that other thing.
otherThings:
- "**/labels|*Labels"
- "**/containers|*Containers|volumes|*Volumes|volumeMounts|*VolumeMounts|volumeDevices|ports/name"

# These are known to hold no reference to a Secret or ConfigMap either.
otherNames:
- status|type
- "**/apiVersion|apiGroup|apiGroups|kind"
- "**/metadata/name|generateName|finalizers|managedFields|ownerReferences"
- "**/namespace|namespaces|*Namespace|*Namespaces"
- "**/selector|labelSelector|nodeSelector|podSelector|namespaceSelector|objectSelector|matchExpressions|tolerations"
- "**/serviceAccountName|serviceAccount|serviceName|claimName|priorityClassName|storageClassName|ingressClassName"
- "**/service|backendRefs|parentRefs|roleRef|subjects/name"
- "**/image|mountPath|subPath|workingDir|containerName|hostname|subdomain|port|targetPort|appProtocol|hostPath"
- "**/env/name"
- "**/secretKeyRef|configMapKeyRef|items/key"
- "**/items|httpGet|paths/path"
- "**/azureFile/shareName"
- rules/resources|resourceNames|verbs|nonResourceURLs
- spec/versions|names|validation
- "**/annotations/meta.helm.sh\\/*|kubectl.kubernetes.io\\/*|argocd.argoproj.io\\/tracking-id"
# Prose for people. Knative and Tekton document their settings under `_example`.
- "**/annotations/kubernetes.io\\/description"
- data/_example

# A key, variable or flag that ends in one of these says which kind its value names. Case and punctuation do not count.
telling:
  Secret:
    [secret, secrets, secretname, secretnames, secretref, secretrefs, secretkeyref, secretreference, secretkeyselector,
     credential, credentials, credentialname, credentialsname, credentialsref]
  ConfigMap:
    [configmap, configmaps, configmapname, configmapnames, configmapref, configmaprefs, configmapkeyref,
     configmapreference, configmapkeyselector]
# These say so only at the end of a flag.
tellingFlags:
  Secret: [certificate]
