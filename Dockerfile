ARG RUST_IMAGE=rust:1.95-bookworm

FROM ${RUST_IMAGE} AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock build.rs ./
COPY fieldspecs fieldspecs
COPY src src
# The texts of the SARIF rules come from this page.
COPY docs/findings.md docs/
# Cargo.toml names the benchmark, so cargo wants to see it.
COPY benches benches
# With an explicit target the flag leaves build scripts and proc macros dynamic, as they must be.
RUN target="$(rustc --print host-tuple)" \
 && RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked --target "$target" \
 && install -D "target/$target/release/secretlink" /out/secretlink

FROM scratch
# kustomize runs a function as the user named nobody.
COPY container/passwd container/group /etc/
COPY --from=build /out/secretlink /secretlink
USER 65534:65534
WORKDIR /source
ENTRYPOINT ["/secretlink"]
