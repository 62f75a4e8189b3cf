# How to judge a string that holds an object's name and that no fieldspec explains. Paths are those of fieldspecs. In the
# first two lists, each also covers all that lies below it.

# These give something else its name. A name that stands here is not distinctive: a mention may mean that other thing.
otherThings:
- "**/labels|*Labels"
- "**/containers|*Containers|volumes|*Volumes|volumeMounts|*VolumeMounts|volumeDevices|ports/name"

# These are known to hold no reference to a Secret or ConfigMap either.
otherNames:
- status
- "**/metadata/name|generateName|finalizers|managedFields|ownerReferences"
- "**/selector|labelSelector|nodeSelector|podSelector|namespaceSelector|objectSelector|matchExpressions|tolerations"
- rules/resources|resourceNames|verbs|nonResourceURLs
- spec/versions/name|schema|additionalPrinterColumns|deprecationWarning
- spec/names/plural|singular|shortNames|categories
- spec/validation/openAPIV3Schema
- "**/annotations/meta.helm.sh\\/*|kubectl.kubernetes.io\\/*|argocd.argoproj.io\\/tracking-id"
# Prose for people. Knative and Tekton document their settings under `_example`.
- "**/annotations/kubernetes.io\\/description"
- data/_example

# The same goes for these fields, but not for what lies below them: a chart's `image` or `serviceAccount` is a map
# that may well name a pull Secret.
otherStrings:
- type
- "**/apiVersion|apiGroup|apiGroups|kind"
- "**/namespace|namespaces|*Namespace|*Namespaces"
- "**/serviceAccountName|serviceAccount|serviceName|claimName|priorityClassName|storageClassName|ingressClassName"
- "**/image|mountPath|subPath|workingDir|containerName|hostname|subdomain|port|targetPort|appProtocol|hostPath"
- "**/service|serviceAccount|namespace|namespaces|port|env|backendRefs|parentRefs|roleRef|subjects/name"
- "**/image/name|registry|repository|tag"
- "**/secretKeyRef|configMapKeyRef|items/key"
- "**/items|httpGet|paths|hostPath/path"
- "**/azureFile/shareName"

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
