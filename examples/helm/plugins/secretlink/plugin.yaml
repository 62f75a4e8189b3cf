apiVersion: v1
type: postrenderer/v1
name: secretlink
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: secretlink
    # Helm hides the warnings of a post-renderer that succeeds.
    args: [--checksums, --strict]
