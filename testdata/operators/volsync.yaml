apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: photos}
spec:
  sourcePVC: subject # stays
  restic:
    repository: subject # Secret
    customCA:
      configMapName: subject # ConfigMap
    moverVolumes:
    - volumeSource:
        secret:
          secretName: subject # Secret
  rclone:
    rcloneConfig: subject # Secret
    rcloneConfigSection: subject # stays
    customCA:
      secretName: subject # Secret
---
# lacks: Secret volsync-rsync-tls-photos
apiVersion: volsync.backube/v1alpha1
kind: ReplicationDestination
metadata: {name: photos}
spec:
  rsync:
    sshKeys: subject # Secret
  rsyncTLS:
    keySecret: subject # Secret
---
# writes: Secret volsync-rsync-tls-photos
apiVersion: volsync.backube/v1alpha1
kind: ReplicationDestination
metadata: {name: photos}
spec:
  rsyncTLS: {copyMethod: Snapshot}
