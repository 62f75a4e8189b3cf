//! Tests of the real program. Those that need kustomize, kpt, Helm, podman or a control plane are marked ignored;
//! `.ci/run` installs these and runs them.
#![allow(clippy::unwrap_used, clippy::panic, unreachable_pub)]

mod baseline;
mod building;
mod canary;
mod cascade;
mod changes;
mod cluster;
mod command_line;
mod container;
mod directories;
mod embedded;
mod encrypted;
mod encrypted_files;
mod examples;
mod findings;
mod generating;
mod golden;
mod hostile;
mod inference;
mod input;
mod kpt;
mod kustomize;
mod linking;
mod operators;
mod overlays;
mod packages;
mod paths;
mod producers;
mod properties;
mod released;
mod repositories;
mod restarts;
mod results;
mod shaping;
mod support;
mod table;
