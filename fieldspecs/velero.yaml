# Velero.
group: velero.io

nameReference:
- shape: secretKeySelector
  fieldSpecs:
  - {kind: [BackupStorageLocation, VolumeSnapshotLocation], path: spec/credential}
  - {kind: BackupStorageLocation, path: spec/objectStorage/caCertRef}
- kind: ConfigMap
  fieldSpecs:
  - kind: [Backup, Schedule, Restore]
    path: spec/**/resourcePolicy|resourceModifier/name
    when: {kind: [ConfigMap, configMap, configmap]}

# Hooks join the restored pods, whose Secrets come from the backup.
- fieldSpecs: [{kind: Restore, path: spec/hooks, action: ignore}]

fixedNames:
- kind: Secret
  name: velero-repo-credentials
  note: Velero opens it by this name, and uses its default password when it finds none.
